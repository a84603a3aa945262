// The codes that colour a terminal's text or move its cursor. `assembly/terminal-codes.ts` drops the same from records.

/**
 * After the escape byte: a control sequence (CSI), a command such as a link (OSC), the choice of a character set that
 * `tput sgr0` writes, or saving and restoring the cursor. A code that is not whole is none.
 */
// oxlint-disable-next-line no-control-regex
const CODES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\r\n]*(?:\x07|\x1b\\)|\([0-~]|[78])/g;

export function withoutCodes(text: string): string {
  return text.replace(CODES, "");
}

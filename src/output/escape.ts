// A cell's text in each style, for cells that are not plain. The kernel `copyEscaped` does the same for tsv.

const PLAIN_NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** A lone `-`, which logs write for a missing value, is text to a spreadsheet. */
export function startsFormula(text: string): boolean {
  return text !== "-" && /^([\t\r]|\s*[=+\-@])/.test(text);
}

/** Spreadsheets run text that starts like a formula, unless an apostrophe comes first. */
export function csvCell(text: string): string {
  const guarded = startsFormula(text) && !PLAIN_NUMBER.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

const ESCAPES: Record<string, string> = { "\t": "\\t", "\n": "\\n", "\r": "\\r", "\\": "\\\\" };

const UNESCAPED = Object.fromEntries(Object.entries(ESCAPES).map(([plain, escape]) => [escape, plain]));

export function fromTsvCell(cell: string): string {
  return cell.replace(/\\./g, (escape) => UNESCAPED[escape] ?? escape);
}

/** Replacing keeps a list of all matches, which for a very long text takes many times its size. */
const PIECE_LENGTH = 65_536;

export function tsvCell(text: string): string {
  if (text.length > PIECE_LENGTH) {
    const pieceAt = (_: unknown, index: number) =>
      tsvCell(text.slice(index * PIECE_LENGTH, (index + 1) * PIECE_LENGTH));
    return Array.from({ length: Math.ceil(text.length / PIECE_LENGTH) }, pieceAt).join("");
  }
  return text.replace(/[\t\n\r\\]/g, (plain) => ESCAPES[plain]);
}

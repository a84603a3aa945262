import { KIB } from "../../core/units.ts";
import { printToStderr } from "../../engine/task/stderr.ts";
import { counterKey } from "./counters.ts";

const MAX_HELD_BYTES = 64 * KIB;
const TAIL_BYTES = 2 * KIB;
const TAIL_LINES = 10;
const COUNTER = /^([^,]+),([^,]+),([-+]?\d{1,19})$/;

/** Reads a child's stderr: obeys its `reporter:` lines, and passes the others on whole. One character is one byte. */
export class ChildLog {
  readonly #prefix: string;
  readonly #count: (name: string, amount: number) => void;
  #held = "";
  #tail = "";
  #endedWithCr = false;

  constructor(prefix: string, count: (name: string, amount: number) => void) {
    this.#prefix = Buffer.from(prefix).toString("latin1");
    this.#count = count;
  }

  /** The last lines that were passed on. */
  get tail(): string[] {
    const text = Buffer.from(this.#tail, "latin1").toString().trimEnd();
    return text ? text.split("\n").slice(-TAIL_LINES) : [];
  }

  take(chunk: Buffer): void {
    const text = chunk.toString("latin1");
    // A CR ends its line at once, so the LF that may follow it in the next chunk ends none.
    const lines = (this.#held + (this.#endedWithCr ? text.replace(/^\n/, "") : text)).split(/\r\n?|\n/);
    this.#endedWithCr = text.endsWith("\r");
    this.#held = lines.pop()!;
    this.#takeLines(lines);
    if (this.#held.length > MAX_HELD_BYTES) this.flush();
  }

  flush(): void {
    if (this.#held) this.#takeLines([this.#held]);
    this.#held = "";
  }

  #takeLines(lines: string[]): void {
    let shown = "";
    for (const line of lines) {
      if (!line.startsWith(this.#prefix)) shown += `${line}\n`;
      else if (!this.#obey(line.slice(this.#prefix.length)))
        shown += `mapfold: can't read the reporter line: ${line}\n`;
    }
    if (!shown) return;
    printToStderr(Buffer.from(shown, "latin1"));
    this.#tail = (this.#tail + shown).slice(-TAIL_BYTES);
  }

  #obey(order: string): boolean {
    if (!order.startsWith("counter:")) return order.startsWith("status:");
    const match = COUNTER.exec(Buffer.from(order.slice("counter:".length), "latin1").toString().trim());
    if (match) this.#count(counterKey(match[1], match[2]), Number(match[3]));
    return match !== null;
  }
}

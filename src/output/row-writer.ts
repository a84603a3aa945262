import { Cursor } from "../encoding/cursor.ts";
import { cellBytes, cellLength, cellStart } from "../kernels/columns.ts";
import { type Address, type Column, LONG_CELL_BYTES, Span } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocate, BLOCK_BYTES } from "../kernels/memory.ts";
import { outcome } from "../kernels/structs.ts";
import { csvCell, startsFormula, tsvCell } from "./escape.ts";
import type { FragmentWriter } from "./fragment-writer.ts";
import type { Fragment, RowStyle } from "./spec.ts";

const TAB = 0x09;
const LF = 0x0a;
const QUOTE = 0x22;
const COMMA = 0x2c;
const SEMICOLON = 0x3b;
const BACKSLASH = 0x5c;
const CLOSE_BRACE = 0x7d;
/** The first bytes of cells that could need the guard against formulas, or quotes. */
const SUSPECT_IN_CSV = new Set(Buffer.from(" =+-@"));
/** A longer cell is copied in pieces. The buffer has room past its limit for one piece, escaped. */
const PIECE_BYTES = LONG_CELL_BYTES;
const FIRST_FLUSH_BYTES = 2048;

/** Writes rows cell by cell, in one of the output styles. */
export class RowWriter {
  readonly style: RowStyle;
  rowCount = 0;
  readonly #fragments: FragmentWriter;
  readonly #start: Address;
  readonly #limit: Address;
  readonly #out: Cursor;
  readonly #separator: number;
  /** For jsonl: the text before each column's value. */
  #openers: string[] | undefined;
  #column = 0;
  readonly #numberText: Column = allocate(Span.size);
  /**
   * The limit, except that the first flush comes early. V8 leaves out of a compiled loop a call that has never run, and
   * would have to compile the loop again when the buffer first fills.
   */
  #flushAt: Address;

  constructor(style: RowStyle, fragments: FragmentWriter, bufferBytes = BLOCK_BYTES) {
    this.style = style;
    this.#fragments = fragments;
    this.#separator = style === "csv" ? COMMA : TAB;
    this.#start = allocate(bufferBytes + 4 * PIECE_BYTES);
    this.#limit = this.#start + bufferBytes;
    this.#flushAt = this.#start + Math.min(bufferBytes, FIRST_FLUSH_BYTES);
    this.#out = new Cursor(bytes, this.#start, this.#limit + 4 * PIECE_BYTES);
  }

  /** In these styles, text and numbers are written in different ways. The others part cells with tabs. */
  get quotesCells(): boolean {
    return this.style === "csv" || this.style === "jsonl";
  }

  get openers(): readonly string[] | undefined {
    return this.#openers;
  }

  /** Must come before the first row. */
  nameColumns(names: readonly string[]): void {
    this.#fragments.fragment.columns = [...names];
    if (this.style === "jsonl")
      this.#openers = names.map((name, index) => `${index ? "," : "{"}${JSON.stringify(name)}:`);
  }

  /** Starts a cell, and returns where a number of up to 100 bytes may be written. `endNumber` takes its end. */
  beginCell(): Address {
    const out = this.#out;
    if (out.at >= this.#flushAt) this.#flush();
    if (this.#openers) this.#writeText(this.#openers[this.#column]);
    else if (this.#column > 0) bytes[out.at++] = this.#separator;
    this.#column++;
    return out.at;
  }

  endNumber(end: Address): void {
    this.#out.at = end;
  }

  count(count: number): void {
    this.#out.at = kernel.writeCount(this.beginCell(), count);
  }

  /** Any JavaScript number, as `String` writes it. */
  double(value: number): void {
    const end = kernel.writeDouble(this.beginCell(), value);
    if (end === 0) this.#writeText(String(value));
    else this.#out.at = end;
  }

  /** A number as text in kernel memory. Without any text, it is missing. */
  number(start: Address, length: number): void {
    if (length === 0) this.missing();
    else if (length > PIECE_BYTES) this.literal(bytes.toString("latin1", start, start + length));
    else {
      kernel.copyBytes(this.beginCell(), start, length);
      this.#out.at += length;
    }
  }

  /** A number in the form of the kernel `orderNumbers`. */
  orderedNumber(at: Address): void {
    kernel.setOrderedText(this.#numberText, at);
    this.number(cellStart(this.#numberText, 0), cellLength(this.#numberText, 0));
  }

  /** A cell that needs no escapes in this style, such as a number. */
  literal(text: string): void {
    this.beginCell();
    this.#writeText(text);
  }

  missing(): void {
    this.literal(this.style === "jsonl" ? "null" : "");
  }

  text(text: string): void {
    const { style } = this;
    this.literal(
      style === "text"
        ? text
        : style === "csv"
          ? csvCell(text)
          : style === "jsonl"
            ? JSON.stringify(text)
            : tsvCell(text),
    );
  }

  /** A cell of text that lies in kernel memory. It need not be UTF-8. */
  bytes(start: Address, length: number): void {
    const out = this.#out;
    const { style } = this;
    this.beginCell();
    if (this.quotesCells) return this.#writeQuoted(start, length);
    for (const end = start + length; ; this.#flush()) {
      const piece = Math.min(PIECE_BYTES, end - start);
      if (style === "text") kernel.copyBytes(out.at, start, piece);
      out.at = style === "text" ? out.at + piece : kernel.copyEscaped(out.at, start, piece);
      if ((start += piece) === end) return;
    }
  }

  /** The same for bytes from anywhere. */
  content(content: Uint8Array): void {
    const start = kernel.borrowScratch(content.length);
    bytes.set(content, start);
    this.bytes(start, content.length);
  }

  #writeQuoted(start: Address, length: number): void {
    const out = this.#out;
    const isCsv = this.style === "csv";
    if (length <= PIECE_BYTES) {
      const to = isCsv ? out.at : out.at + 1;
      const isPlain = isCsv
        ? !SUSPECT_IN_CSV.has(bytes[start]) &&
          kernel.copyPlain(to, start, length, QUOTE, COMMA) === length &&
          kernel.copyPlain(to, start, length, SEMICOLON, SEMICOLON) === length
        : kernel.copyPlain(to, start, length, QUOTE, BACKSLASH) === length;
      if (isPlain) {
        if (!isCsv) bytes[out.at] = bytes[to + length] = QUOTE;
        out.at += isCsv ? length : length + 2;
        return;
      }
    }
    if (length > PIECE_BYTES) return this.#writeLongQuoted(bytes.subarray(start, start + length));
    // All that gets escaped is ASCII, so the other bytes can pass as one character each.
    const text = bytes.toString("latin1", start, start + length);
    this.#writeBytes(Buffer.from(isCsv ? csvCell(text) : JSON.stringify(text), "latin1"));
  }

  /** In pieces, since whole copies of long cells would pile up in the heap. In csv it gets quotes in any case. */
  #writeLongQuoted(content: Buffer): void {
    const isCsv = this.style === "csv";
    this.#writeText(isCsv && startsFormula(content.toString("latin1", 0, PIECE_BYTES)) ? `"'` : '"');
    for (let at = 0; at < content.length; at += PIECE_BYTES) {
      const piece = content.toString("latin1", at, at + PIECE_BYTES);
      this.#writeBytes(Buffer.from(isCsv ? piece.replaceAll('"', '""') : JSON.stringify(piece).slice(1, -1), "latin1"));
    }
    this.#writeText('"');
  }

  endRow(): void {
    const out = this.#out;
    if (this.#openers) bytes[out.at++] = CLOSE_BRACE;
    bytes[out.at++] = LF;
    this.#column = 0;
    this.rowCount++;
  }

  /** Lets one of the kernel's `pack` functions write whole rows. `pack` returns how many. */
  packed(pack: (to: Address, limit: Address) => number): void {
    if (this.#limit - this.#out.at < PIECE_BYTES) this.#flush();
    this.rowCount += pack(this.#out.at, this.#limit);
    this.#out.at = outcome.packedEnd;
  }

  /** Writes each cell of a column as a row. Only for the style `text`. */
  lines(column: Column, count: number): void {
    const out = this.#out;
    for (let row = 0; row < count;) {
      const wasEmpty = out.at === this.#start;
      const next = kernel.packLines(out.at, this.#limit, column, row, count);
      out.at = outcome.packedEnd;
      if (next === row && wasEmpty) {
        this.#fragments.write(cellBytes(column, row++));
        bytes[out.at++] = LF;
      } else if ((row = next) < count) this.#flush();
    }
    this.rowCount += count;
  }

  #writeText(text: string): void {
    if (3 * text.length <= PIECE_BYTES) this.#out.writeText(text);
    else this.#writeBytes(Buffer.from(text));
  }

  #writeBytes(content: Uint8Array): void {
    if (this.#out.at + content.length < this.#limit) return this.#out.writeBytes(content);
    this.#flush();
    this.#fragments.write(content);
  }

  #flush(): void {
    this.#fragments.write(bytes.subarray(this.#start, this.#out.at));
    this.#out.at = this.#start;
    this.#flushAt = this.#limit;
  }

  finish(): Fragment {
    this.#flush();
    return this.#fragments.fragment;
  }
}

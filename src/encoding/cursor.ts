import { ShortOfRoom } from "../core/limits.ts";

/** Up to this length, a loop over a string beats a call into Node. */
const SHORT_TEXT = 28;
/** From this length, a text is measured before room is made for it. */
const LONG_TEXT = 65_536;

/** A place in a buffer, at which keys and values are written or read. */
export class Cursor {
  bytes: Buffer;
  view: DataView;
  at: number;
  readonly #limit: number | undefined;

  /** With a `limit`, writing past it is an error. Without, the buffer is replaced by a larger one. */
  constructor(bytes: Buffer = Buffer.allocUnsafeSlow(256), at = 0, limit?: number) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.at = at;
    this.#limit = limit;
  }

  /** Makes sure of `size` bytes, and a few more for tags. */
  reserve(size: number): void {
    if (this.at + size + 16 > (this.#limit ?? this.bytes.length)) this.#grow(size);
  }

  #grow(size: number): void {
    if (this.#limit !== undefined) throw new ShortOfRoom("an emitted pair");
    this.bytes = Buffer.concat([this.bytes], 2 * (this.at + size + 16));
    this.view = new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
  }

  /** UTF-8. Half a surrogate pair becomes U+FFFD. */
  writeText(text: string): void {
    const length = text.length;
    if (length <= SHORT_TEXT) {
      this.reserve(3 * SHORT_TEXT);
      const bytes = this.bytes;
      let at = this.at;
      let index = 0;
      for (; index < length; index++) {
        const unit = text.charCodeAt(index);
        if (unit < 0x80) bytes[at++] = unit;
        else if (unit >= 0xd800 && unit < 0xe000) break;
        else {
          if (unit >= 0x800) bytes[at++] = 0xe0 | (unit >> 12);
          bytes[at++] = unit >= 0x800 ? 0x80 | ((unit >> 6) & 0x3f) : 0xc0 | (unit >> 6);
          bytes[at++] = 0x80 | (unit & 0x3f);
        }
      }
      if (index === length) {
        this.at = at;
        return;
      }
    }
    const most = length < LONG_TEXT ? 3 * length : Buffer.byteLength(text);
    this.reserve(most);
    this.at += this.bytes.write(text, this.at, most);
  }

  writeBytes(source: Uint8Array): void {
    this.reserve(source.length);
    this.bytes.set(source, this.at);
    this.at += source.length;
  }

  /** Follows a `reserve`. */
  writeByte(byte: number): void {
    this.bytes[this.at++] = byte;
  }
}

const CACHED_BYTES = 24;
const CACHE_SLOTS = 1024;
const cachedBytes = new Uint8Array(CACHE_SLOTS * CACHED_BYTES);
const cachedLengths = new Uint8Array(CACHE_SLOTS);
const cachedTexts: string[] = Array.from({ length: CACHE_SLOTS }, () => "");

/** Decodes UTF-8. Short texts tend to repeat, and finding one again is cheaper than decoding it. */
export function readText(bytes: Buffer, start: number, end: number): string {
  const length = end - start;
  if (length > CACHED_BYTES) return bytes.toString("utf8", start, end);
  let hash = 0;
  for (let at = start; at < end; at++) hash = (Math.imul(hash, 31) + bytes[at]) | 0;
  const slot = Math.imul(hash, 0x9e3779b1) >>> 22;
  const cached = slot * CACHED_BYTES;
  let same = 0;
  if (cachedLengths[slot] === length) {
    while (same < length && cachedBytes[cached + same] === bytes[start + same]) same++;
    if (same === length) return cachedTexts[slot];
  }
  for (; same < length; same++) cachedBytes[cached + same] = bytes[start + same];
  cachedLengths[slot] = length;
  return (cachedTexts[slot] = bytes.toString("utf8", start, end));
}

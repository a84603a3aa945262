// Encodes a batch's string keys in one call, which takes a fraction of the time of a call or a loop for each.
import type { Cursor } from "../../encoding/cursor.ts";
import { setCell } from "../../kernels/columns.ts";
import { type Address, type Column, PARTITION_PREFIX_BYTES } from "../../kernels/exports.ts";
import { bytes, view } from "../../kernels/kernel.ts";
import { BATCH_ROWS } from "../../kernels/memory.ts";

/** Between two keys: room for a partition number. It also keeps halves of surrogate pairs from joining. */
const GAP = "\0".repeat(PARTITION_PREFIX_BYTES);

/** Where so many UTF-16 units of UTF-8 end. */
function skipUnits(at: Address, units: number): Address {
  while (units > 0) {
    const lead = bytes[at];
    at += lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    units -= lead < 0xf0 ? 1 : 2;
  }
  return at;
}

export class TextKeys {
  #texts: string[] = [];
  readonly #rows = new Int32Array(BATCH_ROWS);
  readonly #partitions = new Uint16Array(BATCH_ROWS);

  add(text: string, row: number, partition: number): void {
    this.#rows[this.#texts.length] = row;
    this.#partitions[this.#texts.length] = partition;
    this.#texts.push(text);
  }

  /** Writes the keys, and fills in their cells. With `prefixed`, each begins with its partition. */
  settle(out: Cursor, keys: Column, prefixed: boolean): void {
    const texts = this.#texts;
    if (texts.length === 0) return;
    this.#texts = [];
    const joined = texts.join(GAP);
    let at = out.at;
    out.at += GAP.length;
    out.writeText(joined);
    const isAscii = out.at - at === GAP.length + joined.length;
    for (let index = 0; index < texts.length; index++) {
      const start = prefixed ? at : at + GAP.length;
      view.setUint16(at, this.#partitions[index], true);
      at = isAscii ? at + GAP.length + texts[index].length : skipUnits(at + GAP.length, texts[index].length);
      setCell(keys, this.#rows[index], start, at - start);
    }
  }
}

// Writes the pages of column chunks to a scratch file. Libraries give their headers and compress them.
import { ByteWriter } from "hyparquet-writer";
import { writePageHeader } from "hyparquet-writer/src/datapage.js";
import { snappyCompressor } from "hysnappy";
import { appendToScratch } from "../../core/files.ts";
import { KIB, MIB } from "../../core/units.ts";
import type { Address } from "../../kernels/exports.ts";
import { bytes, kernel } from "../../kernels/kernel.ts";
import { SLACK_BYTES, WORD_BYTES } from "../../kernels/memory.ts";

/** Only long records make a larger page. Compressing it would take two more copies, outside the worker's share. */
const MAX_COMPRESSED_BYTES = 4 * MIB;
/** Small pages are gathered, and written together. */
const GATHERED_BYTES = 256 * KIB;
const NO_LEVELS = new Uint8Array();

const compress = snappyCompressor();

/** Which rows of a page are null. */
export interface Levels {
  runs: Uint8Array;
  rowCount: number;
  nullCount: number;
}

/** `levels` has a word for each row. This uses scratch memory, but the result is a copy. */
export function packedLevels(levels: Address, rowCount: number, valueCount: number): Levels {
  const start = kernel.borrowScratch(rowCount + SLACK_BYTES);
  const runs = Buffer.from(bytes.subarray(start, kernel.writeRuns(start, levels, rowCount, 1)));
  return { runs, rowCount, nullCount: rowCount - valueCount };
}

/** The places of a page's values in the chunk's dictionary. The result lies in scratch memory. */
export function packedIndexes(indexes: Address, count: number, entryCount: number): Uint8Array {
  const start = kernel.borrowScratch(count * WORD_BYTES + SLACK_BYTES);
  const bitWidth = (bytes[start] = Math.max(1, Math.ceil(Math.log2(entryCount))));
  return bytes.subarray(start, kernel.writeRuns(start + 1, indexes, count, bitWidth));
}

export class PageWriter {
  /** What has been written, and what that would be without compression. */
  bytes = 0;
  plainBytes = 0;
  readonly #path: string;
  readonly #gathered = new ByteWriter();

  constructor(path: string) {
    this.#path = path;
  }

  #write(header: Parameters<typeof writePageHeader>[1], levels: Uint8Array, stored: Uint8Array): void {
    const gathered = this.#gathered;
    const start = gathered.offset;
    writePageHeader(gathered, header);
    this.bytes += gathered.offset - start + header.compressed_page_size;
    this.plainBytes += gathered.offset - start + header.uncompressed_page_size;
    gathered.appendBytes(levels);
    if (gathered.index + stored.length <= GATHERED_BYTES) return gathered.appendBytes(stored);
    this.flush();
    appendToScratch(this.#path, stored);
  }

  /** It must come after the last page. */
  flush(): void {
    appendToScratch(this.#path, this.#gathered.getBytes());
    this.#gathered.index = 0;
  }

  dictionary(values: Uint8Array, entryCount: number): void {
    const stored = compress(values);
    const sizes = { uncompressed_page_size: values.length, compressed_page_size: stored.length };
    const about = { num_values: entryCount, encoding: "PLAIN" } as const;
    this.#write({ type: "DICTIONARY_PAGE", ...sizes, dictionary_page_header: about }, NO_LEVELS, stored);
  }

  data({ runs, rowCount, nullCount }: Levels, values: Uint8Array, encoding: "PLAIN" | "RLE_DICTIONARY"): void {
    // Packed indexes hardly shrink any further.
    const isCompressed = encoding === "PLAIN" && values.length > 0 && values.length <= MAX_COMPRESSED_BYTES;
    const stored = isCompressed ? compress(values) : values;
    const header = {
      type: "DATA_PAGE_V2",
      uncompressed_page_size: runs.length + values.length,
      compressed_page_size: runs.length + stored.length,
      data_page_header_v2: {
        num_values: rowCount,
        num_nulls: nullCount,
        num_rows: rowCount,
        encoding,
        definition_levels_byte_length: runs.length,
        repetition_levels_byte_length: 0,
        is_compressed: isCompressed,
      },
    } as const;
    this.#write(header, runs, stored);
  }
}

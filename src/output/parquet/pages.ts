// Writes the pages of column chunks to a scratch file. The libraries give the headers, the runs and the compression.
import { ByteWriter } from "hyparquet-writer";
import { writePageHeader } from "hyparquet-writer/src/datapage.js";
import { writeRleBitPackedHybrid } from "hyparquet-writer/src/encoding.js";
import { snappyCompressor } from "hysnappy";
import { appendToScratch } from "../../core/files.ts";
import { MIB } from "../../core/units.ts";

/** Only long records make a larger page. Compressing it would take two more copies, outside the worker's share. */
const MAX_COMPRESSED_BYTES = 4 * MIB;
const NO_LEVELS = new Uint8Array();

const compress = snappyCompressor();

/** The places of a page's values in the chunk's dictionary. */
export function packedIndexes(indexes: Int32Array, entryCount: number): Uint8Array {
  const bitWidth = Math.max(1, Math.ceil(Math.log2(entryCount)));
  const writer = new ByteWriter(Math.ceil((indexes.length * (bitWidth + 1)) / 8) + 1);
  writer.appendUint8(bitWidth);
  writeRleBitPackedHybrid(writer, indexes, bitWidth);
  return writer.getBytes();
}

export class PageWriter {
  /** What has been written, and what that would be without compression. */
  bytes = 0;
  plainBytes = 0;
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
  }

  #write(header: Parameters<typeof writePageHeader>[1], levels: Uint8Array, stored: Uint8Array): void {
    const writer = new ByteWriter();
    writePageHeader(writer, header);
    this.bytes += writer.offset + header.compressed_page_size;
    this.plainBytes += writer.offset + header.uncompressed_page_size;
    writer.appendBytes(levels);
    appendToScratch(this.#path, writer.getBytes());
    appendToScratch(this.#path, stored);
  }

  dictionary(values: Uint8Array, entryCount: number): void {
    const stored = compress(values);
    const sizes = { uncompressed_page_size: values.length, compressed_page_size: stored.length };
    const about = { num_values: entryCount, encoding: "PLAIN" } as const;
    this.#write({ type: "DICTIONARY_PAGE", ...sizes, dictionary_page_header: about }, NO_LEVELS, stored);
  }

  /** `levels` has a byte for each row, which is 0 for null. */
  data(levels: Uint8Array, nullCount: number, values: Uint8Array, encoding: "PLAIN" | "RLE_DICTIONARY"): void {
    const runs = new ByteWriter();
    writeRleBitPackedHybrid(runs, levels, 1);
    // Packed indexes hardly shrink any further.
    const isCompressed = encoding === "PLAIN" && values.length > 0 && values.length <= MAX_COMPRESSED_BYTES;
    const stored = isCompressed ? compress(values) : values;
    const header = {
      type: "DATA_PAGE_V2",
      uncompressed_page_size: runs.offset + values.length,
      compressed_page_size: runs.offset + stored.length,
      data_page_header_v2: {
        num_values: levels.length,
        num_nulls: nullCount,
        num_rows: levels.length,
        encoding,
        definition_levels_byte_length: runs.offset,
        repetition_levels_byte_length: 0,
        is_compressed: isCompressed,
      },
    } as const;
    this.#write(header, runs.getBytes(), stored);
  }
}

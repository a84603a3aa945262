// Makes Parquet row groups of tab-separated rows, a column at a time. This runs on a worker.
import { isUtf8 } from "node:buffer";
import { UsageError } from "../../core/errors.ts";
import { readScratch } from "../../core/files.ts";
import type { Heartbeat } from "../../core/heartbeat.ts";
import { MIB } from "../../core/units.ts";
import { counted } from "../../core/wording.ts";
import { CellSurvey, HAS_DASH, PACKED_GROUP, RowCursor, Span } from "../../kernels/exports.ts";
import { bytes, kernel, view } from "../../kernels/kernel.ts";
import { alignUp, allocate, WORD_BYTES } from "../../kernels/memory.ts";
import { outcome } from "../../kernels/structs.ts";
import { type ColumnType, type Hint, type Survey, typeOf } from "./column-types.ts";
import { packedIndexes, packedLevels, PageWriter } from "./pages.ts";
import { INT64_BYTES, plainValues } from "./plain-values.ts";
import type { EncodedChunk, EncodedGroup, EncodedRows, RowsToEncode } from "./spec.ts";
import { surveyed } from "./survey.ts";

const MAX_GROUP_ROWS = 2 ** 18;
const MAX_ENTRIES = 2 ** 16;
/** A page is aimed at this size, and a dictionary is no larger. */
const PAGE_BYTES = MIB;
const [INT64_MIN, INT64_MAX] = [-(2n ** 63n), 2n ** 63n - 1n];

class ChunkEncoder {
  /** The cells that are not null, and a word for each row that says whether it has one. */
  readonly values = allocate(MAX_GROUP_ROWS * Span.size);
  readonly levels = allocate(MAX_GROUP_ROWS * WORD_BYTES);
  readonly #indexes = allocate(MAX_GROUP_ROWS * WORD_BYTES);
  readonly #entries = allocate(MAX_ENTRIES * Span.size);
  readonly #slots = allocate(2 * MAX_ENTRIES * WORD_BYTES);
  readonly #struct = allocate(CellSurvey.size);
  /** The least and the greatest integer of the chunk. */
  readonly #range = allocate(2 * INT64_BYTES);
  readonly #pages: PageWriter;
  readonly #isAllUtf8: boolean;

  constructor(pages: PageWriter, isAllUtf8: boolean) {
    this.#pages = pages;
    this.#isAllUtf8 = isAllUtf8;
  }

  /** Returns the size of the dictionary, or 0 if one does not pay. */
  #listDistinct(rowCount: number, count: number): number {
    if (count === 0) return 0;
    const most = Math.min(MAX_ENTRIES, Math.ceil(rowCount / 2), count);
    const slotCount = 2 ** Math.ceil(Math.log2(2 * most));
    const listed = kernel.listDistinct(this.values, count, this.#entries, most, this.#indexes, this.#slots, slotCount);
    return kernel.totalLength(this.#entries, listed) <= PAGE_BYTES ? listed : 0;
  }

  /** Writes the column that is in `levels` and `values`. Where values repeat, only the distinct ones are looked at. */
  encode(rowCount: number, valueCount: number, known: Survey, hint: Hint): [EncodedChunk, Survey] {
    if (valueCount === 0) return [{ ...this.#write(rowCount, 0, 0, typeOf(known, hint)), type: undefined }, known];
    let entryCount = this.#listDistinct(rowCount, valueCount);
    const surveying = { struct: this.#struct, hint, isAllUtf8: this.#isAllUtf8 };
    const survey = surveyed(known, entryCount ? this.#entries : this.values, entryCount || valueCount, surveying);
    const type = typeOf(survey, hint);
    const isText = type.name === "text" || type.name === "binary";
    if (!isText && survey.kinds & HAS_DASH) {
      valueCount = kernel.dropDashes(this.values, this.levels, rowCount);
      entryCount = this.#listDistinct(rowCount, valueCount);
    }
    return [this.#write(rowCount, valueCount, type.name === "boolean" ? 0 : entryCount, type), survey];
  }

  #writePlainPages(rowCount: number, valueCount: number, type: ColumnType): void {
    const pageCount = (kernel.totalLength(this.values, valueCount) + rowCount * INT64_BYTES) / PAGE_BYTES;
    // With whole groups, packing one page's levels leaves those of the next alone.
    const pageRows = alignUp(Math.ceil(rowCount / Math.ceil(pageCount)), PACKED_GROUP);
    for (let first = 0, values = this.values; first < rowCount; first += pageRows) {
      const [levels, rows] = [this.levels + first * WORD_BYTES, Math.min(pageRows, rowCount - first)];
      const count = valueCount === rowCount ? rows : kernel.countValues(levels, rows);
      this.#pages.data(packedLevels(levels, rows, count), plainValues(values, count, type, this.#range), "PLAIN");
      values += count * Span.size;
    }
  }

  #write(rowCount: number, valueCount: number, entryCount: number, type: ColumnType): EncodedChunk {
    const pages = this.#pages;
    const before = { bytes: pages.bytes, plainBytes: pages.plainBytes };
    view.setBigInt64(this.#range, INT64_MAX, true);
    view.setBigInt64(this.#range + INT64_BYTES, INT64_MIN, true);
    if (entryCount > 0) pages.dictionary(plainValues(this.#entries, entryCount, type, this.#range), entryCount);
    const dictionaryBytes = pages.bytes - before.bytes;
    if (entryCount > 0) {
      const levels = packedLevels(this.levels, rowCount, valueCount);
      pages.data(levels, packedIndexes(this.#indexes, valueCount, entryCount), "RLE_DICTIONARY");
    } else this.#writePlainPages(rowCount, valueCount, type);
    return {
      type,
      bytes: pages.bytes - before.bytes,
      plainBytes: pages.plainBytes - before.plainBytes,
      dictionaryBytes,
      statistics: { null_count: BigInt(rowCount - valueCount), ...this.#bounds(type) },
    };
  }

  /** With these, a reader can pass over the row groups that a condition rules out. */
  #bounds({ name }: ColumnType) {
    const [least, most] = [0, INT64_BYTES].map((offset) => view.getBigInt64(this.#range + offset, true));
    const stored = name === "date" ? Number : BigInt;
    return least <= most && { min_value: stored(least), max_value: stored(most) };
  }
}

export function encodeRows(rows: RowsToEncode, path: string, heartbeat: Heartbeat): EncodedRows {
  const { hints } = rows;
  const start = allocate(rows.end - rows.start);
  const end = start + rows.end - rows.start;
  readScratch(rows.path, bytes.subarray(start, end), rows.start);
  const pages = new PageWriter(path);
  const encoder = new ChunkEncoder(pages, isUtf8(bytes.subarray(start, end)));
  const cursors = allocate(MAX_GROUP_ROWS * RowCursor.size);
  const cellEnds = allocate((end - start) >> 3) - (start >> 3);
  const surveys = [...rows.surveys];
  const groups: EncodedGroup[] = [];
  for (let at = start; at < end;) {
    const rowCount = kernel.indexRows(at, end, MAX_GROUP_ROWS, cursors, cellEnds);
    at = outcome.framedEnd;
    const chunks = hints.map((hint, column) => {
      const valueCount = kernel.cutNextCells(cursors, rowCount, cellEnds, encoder.values, encoder.levels);
      if (column === hints.length - 1 && kernel.haveMoreCells(cursors, rowCount)) {
        throw new UsageError(
          `the result's first row has ${counted(hints.length, "cell")} and a later one has more, which Parquet can't hold\n` +
            "Emit the same number for each pair, or write a .jsonl file.",
        );
      }
      heartbeat.advance(kernel.totalLength(encoder.values, valueCount) + rowCount);
      const [chunk, survey] = encoder.encode(rowCount, valueCount, surveys[column], hint);
      surveys[column] = survey;
      return chunk;
    });
    groups.push({ rowCount, chunks });
  }
  pages.flush();
  return { path, groups, surveys };
}

// Makes Parquet row groups of tab-separated rows, a column at a time. This runs on a worker.
import { isUtf8 } from "node:buffer";
import { UsageError } from "../../core/errors.ts";
import { readScratch } from "../../core/files.ts";
import type { Heartbeat } from "../../core/heartbeat.ts";
import { MIB } from "../../core/units.ts";
import { counted } from "../../core/wording.ts";
import { CellSurvey, HAS_DASH, PACKED_GROUP, Span } from "../../kernels/exports.ts";
import { bytes, kernel, view, words } from "../../kernels/kernel.ts";
import { allocate, WORD_BYTES } from "../../kernels/memory.ts";
import { type ColumnType, type Hint, type Survey, typeOf } from "./column-types.ts";
import { levelsOf, packedIndexes, PageWriter } from "./pages.ts";
import { INT64_BYTES, plainValues } from "./plain-values.ts";
import type { EncodedChunk, EncodedGroup, EncodedRows, RowsToEncode } from "./spec.ts";
import { surveyed } from "./survey.ts";

const MAX_GROUP_ROWS = 2 ** 18;
const MAX_ENTRIES = 2 ** 16;
/** A page is aimed at this size, and a dictionary is no larger. */
const PAGE_BYTES = MIB;
const [INT64_MIN, INT64_MAX] = [-(2n ** 63n), 2n ** 63n - 1n];

class ChunkEncoder {
  readonly cells = allocate(MAX_GROUP_ROWS * Span.size);
  readonly #indexes = allocate((MAX_GROUP_ROWS + PACKED_GROUP) * WORD_BYTES);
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
  #listDistinct(count: number): number {
    const most = Math.min(MAX_ENTRIES, Math.ceil(count / 2));
    const slotCount = 2 ** Math.ceil(Math.log2(2 * most));
    const listed = kernel.listDistinct(this.cells, count, this.#entries, most, this.#indexes, this.#slots, slotCount);
    return kernel.totalLength(this.#entries, listed) <= PAGE_BYTES ? listed : 0;
  }

  /** Writes the `count` rows of `cells`. Where values repeat, only the distinct ones are looked at. */
  encode(count: number, known: Survey, hint: Hint): [EncodedChunk, Survey] {
    let entryCount = this.#listDistinct(count);
    const surveying = { struct: this.#struct, hint, isAllUtf8: this.#isAllUtf8 };
    const survey = surveyed(known, entryCount ? this.#entries : this.cells, entryCount || count, surveying);
    const type = typeOf(survey, hint);
    const isText = type.name === "text" || type.name === "binary";
    if (!isText && survey.kinds & HAS_DASH) {
      kernel.blankDashes(this.cells, count);
      entryCount = this.#listDistinct(count);
    }
    return [this.#write(count, type.name === "boolean" ? 0 : entryCount, type), survey];
  }

  #write(count: number, entryCount: number, type: ColumnType): EncodedChunk {
    const pages = this.#pages;
    const before = { bytes: pages.bytes, plainBytes: pages.plainBytes };
    view.setBigInt64(this.#range, INT64_MAX, true);
    view.setBigInt64(this.#range + INT64_BYTES, INT64_MIN, true);
    if (entryCount > 0) pages.dictionary(plainValues(this.#entries, entryCount, type, this.#range), entryCount);
    const dictionaryBytes = pages.bytes - before.bytes;

    const pageCount = entryCount > 0 ? 1 : (kernel.totalLength(this.cells, count) + count * INT64_BYTES) / PAGE_BYTES;
    const pageRows = Math.ceil(count / Math.ceil(pageCount));
    let nullCount = 0;
    for (let first = 0; first < count; first += pageRows) {
      const [cells, rows] = [this.cells + first * Span.size, Math.min(pageRows, count - first)];
      const levels = levelsOf(cells, rows);
      const values =
        entryCount > 0
          ? packedIndexes(this.#indexes, rows - levels.nullCount, entryCount)
          : plainValues(cells, rows, type, this.#range);
      pages.data(levels, values, entryCount > 0 ? "RLE_DICTIONARY" : "PLAIN");
      nullCount += levels.nullCount;
    }
    return {
      type,
      bytes: pages.bytes - before.bytes,
      plainBytes: pages.plainBytes - before.plainBytes,
      dictionaryBytes,
      statistics: { null_count: BigInt(nullCount), ...this.#bounds(type) },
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
  const encoder = new ChunkEncoder(new PageWriter(path), isUtf8(bytes.subarray(start, end)));
  const cursors = allocate((MAX_GROUP_ROWS + 1) * WORD_BYTES);
  const surveys = [...rows.surveys];
  const groups: EncodedGroup[] = [];
  for (let at = start; at < end;) {
    const rowCount = kernel.listRowStarts(at, end, MAX_GROUP_ROWS, cursors);
    at = words[(cursors >> 2) + rowCount];
    const chunks = hints.map((hint, column) => {
      if (kernel.cutNextCells(cursors, rowCount, encoder.cells) > 0 && column === hints.length - 1) {
        throw new UsageError(
          `the result's first row has ${counted(hints.length, "cell")} and a later one has more, which Parquet can't hold\n` +
            "Emit the same number for each pair, or write a .jsonl file.",
        );
      }
      heartbeat.advance(kernel.totalLength(encoder.cells, rowCount) + rowCount);
      const [chunk, survey] = encoder.encode(rowCount, surveys[column], hint);
      surveys[column] = survey;
      return chunk;
    });
    groups.push({ rowCount, chunks });
  }
  return { path, groups, surveys };
}

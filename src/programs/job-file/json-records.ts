// Makes JSON records that have only the members which `map` uses. Each value is what a full parse would give, and a
// record for which that is in doubt is parsed in full.
import { objectsBuilder } from "../../encoding/shapes.ts";
import { jsonCellReader } from "../../formats/json-paths.ts";
import { fromJson } from "../../formats/jsonl.ts";
import { allocateDoubles } from "../../formats/parser.ts";
import { RECORDS, type Rows } from "../../formats/rows.ts";
import { isCommonField } from "../../formats/spec.ts";
import type { RecordReader } from "../../input/reader.ts";
import { cellBytes, cellStart, cellText, columnTexts } from "../../kernels/columns.ts";
import { type Column, JSON_COPIED, JSON_FALSE, JSON_MISSING, JSON_NULL } from "../../kernels/exports.ts";
import { JSON_NUMBER, JSON_OBJECT, JSON_STRING, JSON_TRUE } from "../../kernels/exports.ts";
import { bytes, kernel } from "../../kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS } from "../../kernels/memory.ts";
import type { Use } from "./record-use.ts";

const OPEN_OBJECT = 0x7b;
const ESCAPE = 0x1b;
/** What the scanner makes of half a surrogate pair, which a full parse keeps. */
const REPLACEMENT = "\ufffd";

/** Gives a value for each row of the batch. */
type ReadValues = () => unknown[];

/** Whether the scanner finds just the members that are used. It takes a name with a dot for a path too. */
export function canScanFor({ isWhole, members }: Use): boolean {
  const isPlain = (name: string) => /^[^.\ufffd\p{Surrogate}]+$/u.test(name) && !isCommonField(name);
  return !isWhole && [...members.keys()].every(isPlain);
}

class PartialReader {
  /** The rows of the batch that need a full parse. */
  readonly doubtful = new Set<number>();
  readonly #rows: Rows;

  constructor(rows: Rows) {
    this.#rows = rows;
  }

  /** `columns` has the cells of the used members. */
  objects({ members }: Use, columns: readonly Column[]): ReadValues {
    const build = objectsBuilder([...members.keys()]);
    const readers = [...members.values()].map((use, index) => this.#values(use, columns[index]));
    return () =>
      build(
        readers.map((read) => read()),
        this.#rows.count,
      );
  }

  /** For the objects in these cells. */
  #innerObjects(use: Use, cells: Column): ReadValues {
    const columns = Array.from(use.members, allocateColumn);
    const scan = jsonCellReader([...use.members.keys()], columns);
    const read = this.objects(use, columns);
    return () => {
      scan(cells, this.#rows.count);
      return read();
    };
  }

  #values(use: Use, column: Column): ReadValues {
    const [kinds, objectCells] = [allocate(BATCH_ROWS), allocateColumn()];
    const [numbersAt, numbers] = allocateDoubles();
    const readObjects = canScanFor(use) ? this.#innerObjects(use, objectCells) : undefined;
    return () => {
      const { count } = this.#rows;
      const met = kernel.classifyJsonCells(column, count, kinds, numbersAt, objectCells);
      if (met === 1 << JSON_STRING) return columnTexts(column, count);
      if (met === 1 << JSON_OBJECT && readObjects) return readObjects();
      const values: unknown[] = [];
      let texts: string[] | undefined;
      let objects: unknown[] | undefined;
      for (let row = 0; row < count; row++) {
        const kind = bytes[kinds + row];
        if (kind === JSON_STRING) values.push((texts ??= columnTexts(column, count))[row]);
        else if (kind === JSON_NUMBER) values.push(numbers[row]);
        else if (kind === JSON_MISSING) values.push(undefined);
        else if (kind === JSON_OBJECT && readObjects) values.push((objects ??= readObjects())[row]);
        else if (kind === JSON_COPIED) values.push(this.#copied((texts ??= columnTexts(column, count))[row], row));
        else if (kind === JSON_NULL) values.push(null);
        else if (kind === JSON_TRUE || kind === JSON_FALSE) values.push(kind === JSON_TRUE);
        else values.push(fromJson(cellText(column, row)));
      }
      return values;
    };
  }

  #copied(text: string, row: number): string {
    const mayBeNoString = this.#rows.mayHaveCodes && cellBytes(RECORDS, row).includes(ESCAPE);
    if (mayBeNoString || text.includes(REPLACEMENT)) this.doubtful.add(row);
    return text;
  }
}

/** The reader must scan for the members that `use` names. */
export function partialJsonRecords(reader: RecordReader, use: Use): ReadValues {
  const { rows } = reader;
  const partial = new PartialReader(rows);
  const read = partial.objects(
    use,
    Array.from(use.members.keys(), (name) => rows.field(name)),
  );
  return () => {
    const records = read();
    if (!kernel.areJsonObjects(rows.count))
      for (let row = 0; row < rows.count; row++)
        if (bytes[cellStart(RECORDS, row)] !== OPEN_OBJECT) partial.doubtful.add(row);
    for (const row of partial.doubtful) records[row] = reader.scanner.parseWhole!(row);
    partial.doubtful.clear();
    return records;
  };
}

// --unnest: makes a row of each element of an array. One batch of records may give any number of batches of rows.
//
// Mostly the record's other cells are repeated, and only the element is scanned. A job that takes whole records gets
// a copy of the record with the element in the array's place, and all fields are scanned from that.
import { UsageError } from "../core/errors.ts";
import { cellStart, copyColumn, setCell } from "../kernels/columns.ts";
import { type Address, type Column, Unnesting, VERDICTS } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS, BLOCK_BYTES, WORD_BYTES } from "../kernels/memory.ts";
import { allocateStruct, writeStruct } from "../kernels/structs.ts";
import { arrayWatch } from "./array-watch.ts";
import { jsonCellReader } from "./json-paths.ts";
import { FORMATS } from "./registry.ts";
import { clearVerdicts, DROP, RECORDS, type Rows } from "./rows.ts";
import type { Scanner } from "./scanner.ts";
import type { ReadSpec } from "./spec.ts";

/** The fields that must be known before these arrays are unnested, for `wanted` to be known afterwards. */
function fieldsBefore(arrays: readonly string[], wanted: readonly string[]): string[] {
  return arrays.reduceRight(
    (fields, array) => [array, ...fields.filter((field) => field !== array && !field.startsWith(`${array}.`))],
    [...wanted],
  );
}

/** What the format's scanner must read. `takesWhole` says that the job uses the text of its records. */
export function fieldsToScan({ unnest = [], format }: ReadSpec, named: string[], takesWhole: boolean): string[] {
  if (!takesWhole) return fieldsBefore(unnest, named);
  if (FORMATS[format].hasJsonValues) return [...new Set([...named, ...unnest])];
  throw new UsageError(
    `--unnest makes whole records only of JSON, not of ${format}\nName the fields, as with group or filter --fields.`,
  );
}

/** Fills the fields of a batch of elements. The array's column still has each row's whole array. */
type ElementReader = (arrays: Column, elements: Column, count: number) => void;

function cellsReader(rows: Rows, array: string, wanted: readonly string[]): ElementReader {
  const inner = wanted.filter((field) => field.startsWith(`${array}.`));
  const readInner = jsonCellReader(
    inner.map((field) => field.slice(array.length + 1)),
    inner.map((field) => rows.field(field)),
  );
  return (arrays, elements, count) => {
    kernel.storeElements(arrays, elements, count);
    if (inner.length > 0) readInner(arrays, count);
  };
}

function copiesReader(scanner: Scanner): ElementReader {
  return (arrays, elements, count) => {
    kernel.spliceElements(arrays, elements, count);
    scanner.scan(count);
  };
}

/** Unnests one array. It keeps a copy of the batch that it was given, since its own rows take that batch's columns. */
class Level {
  readonly #rows: Rows;
  readonly #field: string;
  readonly #arrays: Column;
  readonly #copies: Map<Column, Column>;
  readonly #read: ElementReader;
  readonly elements = allocateColumn();
  readonly #rowList = allocate(BATCH_ROWS * WORD_BYTES);
  readonly #progress = allocateStruct(Unnesting, { records: 0, arrays: 0, count: 0, row: 0, at: 0 });
  /** The scratch memory up to here holds cells of the batch that was given. */
  #scratchEnd: Address = 0;

  constructor(rows: Rows, field: string, repeated: readonly string[], read: ElementReader) {
    this.#rows = rows;
    this.#field = field;
    this.#arrays = rows.field(field);
    this.#read = read;
    const columns = [RECORDS, rows.places, this.#arrays, ...repeated.map((name) => rows.field(name))];
    this.#copies = new Map([...new Set(columns)].map((column) => [column, allocateColumn()]));
  }

  take(takesWhole: boolean): void {
    const rows = this.#rows;
    kernel.judgeArrays(this.#arrays, rows.count, FORMATS[rows.spec.format].hasJsonValues === true, takesWhole);
    const lacking = kernel.allKept(rows.count) ? [] : bytes.subarray(VERDICTS, VERDICTS + rows.count);
    const sentence = `left out {record} in which ${this.#field} is no array, or an empty one`;
    rows.tally(sentence, lacking.filter((verdict) => verdict === DROP).length);
    rows.settle(() => `${this.#field} is text, so no whole record can be made of its elements; name the fields`);
    for (const [column, copy] of this.#copies) copyColumn(copy, column, rows.count);
    const [records, arrays] = [this.#copies.get(RECORDS)!, this.#copies.get(this.#arrays)!];
    writeStruct(Unnesting, this.#progress, { records, arrays, count: rows.count, row: 0, at: 0 });
    this.#scratchEnd = kernel.borrowScratch(0);
  }

  /** Fills the rows with the next elements. False if there are none. */
  next(): boolean {
    const count = kernel.listElements(this.#progress, this.elements, this.#rowList, BLOCK_BYTES);
    if (count === 0) return false;
    kernel.keepScratch(this.#scratchEnd);
    clearVerdicts();
    for (const [column, copy] of this.#copies) kernel.gatherCells(column, copy, this.#rowList, count);
    this.#read(this.#arrays, this.elements, (this.#rows.count = count));
    return true;
  }
}

export class Unnester {
  /** It has been given a batch, and `next` has not yet said that all of it is out. */
  isBusy = false;
  readonly #rows: Rows;
  readonly #takesWhole: boolean;
  readonly #levels: Level[];
  readonly #watches: (() => void)[];
  /** Its first cell is the place of the last row that has gone out. */
  readonly #lastPlace = allocateColumn();

  /** `scanner` reads what `fieldsToScan` has said. */
  constructor(rows: Rows, arrays: readonly string[], wanted: readonly string[], takesWhole: boolean, scanner: Scanner) {
    this.#rows = rows;
    this.#takesWhole = takesWhole;
    this.#watches = arrays.map((array, index) => arrayWatch(rows, scanner, array, arrays.slice(0, index)));
    this.#levels = arrays.map((array, index) => {
      if (takesWhole) return new Level(rows, array, [], copiesReader(scanner));
      const after = fieldsBefore(arrays.slice(index + 1), wanted);
      return new Level(rows, array, fieldsBefore([array], after), cellsReader(rows, array, after));
    });
  }

  /** Where the record of the last row that has gone out begins. No earlier record gives any more rows. */
  get lastStart(): Address {
    return cellStart(this.#lastPlace, 0);
  }

  /** Takes the batch that the scanner has read. */
  take(): void {
    this.isBusy = true;
    this.#rows.keepPlaces();
    setCell(this.#lastPlace, 0, 0, 0);
    this.#watches[0]();
    this.#levels[0].take(this.#takesWhole);
  }

  /** Fills the rows with the next elements. False if there are none. */
  next(): boolean {
    const rows = this.#rows;
    this.isBusy = this.#nextOf(this.#levels.length - 1);
    if (!this.isBusy) return false;
    kernel.numberElements(rows.places, rows.count, this.#lastPlace);
    if (!this.#takesWhole) rows.quoted = rows.track(this.#levels.at(-1)!.elements);
    return true;
  }

  #nextOf(depth: number): boolean {
    const level = this.#levels[depth];
    while (!level.next()) {
      if (depth === 0 || !this.#nextOf(depth - 1)) return false;
      this.#watches[depth]();
      level.take(this.#takesWhole);
    }
    return true;
  }
}

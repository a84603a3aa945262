// JSON records with the same keys have one shape. To learn their fields, only the first needs to be parsed.
import { WrongGuess } from "../core/errors.ts";
import { cellText } from "../kernels/columns.ts";
import type { Column } from "../kernels/exports.ts";
import { kernel } from "../kernels/kernel.ts";
import { allocateColumn } from "../kernels/memory.ts";
import { fieldsOf } from "./json-fields.ts";
import { allocateDoubles } from "./parser.ts";
import type { Scanner } from "./scanner.ts";

const MAX_KNOWN_SHAPES = 50_000;

export class JsonShapes {
  readonly #known: Set<number>;
  readonly #column = allocateDoubles();

  constructor(known = new Set<number>()) {
    this.#known = known;
  }

  #hashes(records: Column, count: number): Float64Array {
    const [address, hashes] = this.#column;
    kernel.hashJsonKeys(records, count, address);
    return hashes;
  }

  /** The records need not be valid. */
  hasNew(records: Column, count: number): boolean {
    const hashes = this.#hashes(records, count);
    for (let row = 0; row < count; row++)
      if ((row === 0 || hashes[row] !== hashes[row - 1]) && !this.#known.has(hashes[row])) return true;
    return false;
  }

  /** Gives the first row of each new shape, which is known once the caller asks for the next. They must be valid. */
  *learn(records: Column, count: number): Generator<number, void> {
    if (this.#known.size > MAX_KNOWN_SHAPES) this.#known.clear();
    const hashes = this.#hashes(records, count);
    for (let row = 0; row < count; row++) {
      if (this.#known.has(hashes[row])) continue;
      yield row;
      this.#known.add(hashes[row]);
    }
  }
}

/** The shapes that have only these fields. They outlast a task, which may be too short to meet any twice. */
let checked: { fields: string; shapes: Set<number> } | undefined;

/** Wraps a `scan` that calls `scanJson`, so that it throws a `WrongGuess` at a record with a field that is not `guessed`. */
export function checkingGuess(scan: Scanner["scan"], guessed: readonly string[]): Scanner["scan"] {
  const fields = JSON.stringify(guessed);
  if (checked?.fields !== fields) checked = { fields, shapes: new Set() };
  const shapes = new JsonShapes(checked.shapes);
  const names = new Set(guessed);
  const records = allocateColumn();
  return (count) => {
    kernel.startNotingParsed(count);
    scan(count);
    for (const row of shapes.learn(records, kernel.listParsedRecords(count, records))) {
      const isGuessed = fieldsOf(JSON.parse(cellText(records, row))).every((field) => names.has(field));
      if (!isGuessed) throw new WrongGuess("a record has a field that the top of the input lacks");
    }
  };
}

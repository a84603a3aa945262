// How a field's numbers are written in the open input, and their rewriting into plain ones.
import { type Column, FITS_COMMA, FITS_POINT, Notation, Unit } from "../kernels/exports.ts";
import { bytes, kernel, view } from "../kernels/kernel.ts";
import { allocate, allocateColumn } from "../kernels/memory.ts";
import { writeStruct } from "../kernels/structs.ts";
import type { DecimalMark } from "./decimal-mark.ts";
import type { Rows } from "./rows.ts";
import type { ReadSpec } from "./spec.ts";
import { sizesIn, UNIT_NAMES, type UnitName } from "./units.ts";

const AMBIGUOUS = 0;
const MARKS = {
  point: { marks: FITS_POINT, markIfPoint: FITS_POINT, markIfComma: FITS_POINT },
  comma: { marks: FITS_COMMA, markIfPoint: FITS_COMMA, markIfComma: FITS_COMMA },
  either: { marks: FITS_POINT | FITS_COMMA, markIfPoint: AMBIGUOUS, markIfComma: AMBIGUOUS },
  "likely point": { marks: FITS_POINT, markIfPoint: FITS_POINT, markIfComma: AMBIGUOUS },
} satisfies Record<DecimalMark["kind"], unknown>;

/** nginx's variables that have an amount for each server that was tried. */
const UPSTREAM_AMOUNT =
  /^upstream_((connect|header|response|queue|session|first_byte)_time|response_length|bytes_\w+)$/;
const MOST_UNITS = Math.max(...UNIT_NAMES.map((unit) => sizesIn(unit).flatMap(({ names }) => names).length));

export function unitOf({ unit }: ReadSpec, field: string): UnitName | undefined {
  return unit && Object.hasOwn(unit, field) ? unit[field] : undefined;
}

/** Whether a number that is written plainly has its plain value. */
export function keepsPlainNumbers({ kind }: DecimalMark): boolean {
  return MARKS[kind].markIfPoint === FITS_POINT;
}

/** Lays out the kernel's table, and returns how many units it has. */
function writeUnits(start: number, wanted: UnitName | undefined): number {
  const sizes = wanted ? sizesIn(wanted) : [];
  const units = sizes.flatMap((size, rank) => size.names.map((name) => ({ ...size, name, rank })));
  kernel.clearBytes(start, units.length * Unit.size);
  units.forEach(({ name, factor, power, rank }, index) => {
    const at = start + index * Unit.size;
    bytes.write(name, at + Unit.offsets.name);
    view.setBigUint64(at + Unit.offsets.factor, BigInt(factor), true);
    view.setInt32(at + Unit.offsets.power, power, true);
    view.setInt32(at + Unit.offsets.rank, rank, true);
  });
  return units.length;
}

export class NumberRewriter {
  /** What `rewrite` fills. */
  readonly plain = allocateColumn();
  readonly #notation = allocate(Notation.size);
  readonly #units = allocate(MOST_UNITS * Unit.size);
  readonly #rows: Rows;
  readonly #field: string;
  readonly #isJson: () => boolean;
  #preparedFor: [ReadSpec, DecimalMark["kind"]] | [] = [];

  constructor(rows: Rows, field: string) {
    this.#rows = rows;
    this.#field = field;
    this.#isJson = rows.jsonTest(field);
  }

  /** Judges the cells that it can't read. Returns whether any cell was not plain. */
  rewrite(cells: Column, { kind }: DecimalMark): boolean {
    const { spec, count } = this.#rows;
    if (this.#preparedFor[0] !== spec || this.#preparedFor[1] !== kind) this.#prepare(spec, kind);
    return Boolean(kernel.writePlainNumbers(cells, count, this.#notation, this.plain));
  }

  #prepare(spec: ReadSpec, kind: DecimalMark["kind"]): void {
    this.#preparedFor = [spec, kind];
    writeStruct(Notation, this.#notation, {
      ...MARKS[kind],
      isJson: this.#isJson(),
      sumsLists: spec.format === "access" && UPSTREAM_AMOUNT.test(this.#field),
      units: this.#units,
      unitCount: writeUnits(this.#units, unitOf(spec, this.#field)),
    });
  }
}

import { compileRegex, groupNames } from "../core/regex.ts";
import type { MapContext } from "../engine/task/map-context.ts";
import { matchGroups } from "../formats/plain.ts";
import type { Rows } from "../formats/rows.ts";
import { TimeZone } from "../formats/time-zone.ts";
import { parseAll } from "../formats/typed-fields.ts";
import type { RecordReader } from "../input/reader.ts";
import { fixedColumn, type Piece } from "../kernels/columns.ts";
import { bytes, kernel, view } from "../kernels/kernel.ts";
import type { PartitionRule } from "../shuffle/table.ts";
import { createTest } from "./condition.ts";
import { LookupTable } from "./lookup.ts";
import type { RefineSpec } from "./spec.ts";

/** Reads records, adds the fields of --extract and --lookup, and drops those that fail --where. */
export class Refiner {
  readonly reader: RecordReader;
  readonly rows: Rows;
  readonly zone: TimeZone;
  /** With --route: what a key must begin with, once `route` has run. */
  readonly keyPrefix: Piece[] = [];
  /** For the mapper's `start`. */
  readonly start: () => void | Promise<void>;
  readonly #steps: (() => void)[] = [];
  readonly #route: (() => void) | undefined;

  constructor(context: MapContext, spec: RefineSpec) {
    const table =
      spec.lookup &&
      new LookupTable({ ...spec.lookup, file: context.task.step.program.files!.lookup }, ({ notice }, { name }) =>
        context.headers.push({ file: name, notice }),
      );
    this.start = () => table?.fill();
    this.reader = context.read(spec.inputFields, "fields");
    const rows = (this.rows = this.reader.rows);
    this.zone = new TimeZone(this.reader.spec.tz);
    for (const extract of spec.extracts) {
      const regex = compileRegex("--extract", extract.regex);
      const names = groupNames(regex);
      const [source, ...columns] = [extract.field, ...names].map((name) => rows.field(name));
      this.#steps.push(() => matchGroups(regex, source, rows.count, names, columns));
    }
    if (spec.lookup) {
      const keys = rows.field(spec.lookup.on);
      const targets = spec.lookup.fields.map(([field]) => rows.field(field));
      this.#steps.push(() => (context.counters.lookupMisses += table!.lookUp(keys, rows.count, targets)));
    }
    for (const condition of spec.where) {
      const { met, run } = createTest(rows, condition, this.zone);
      this.#steps.push(() => {
        parseAll([run]);
        kernel.dropUnmet(met, rows.count);
        rows.settle();
      });
    }
    if (spec.route) this.#route = this.#router(spec.route);
  }

  #router({ field, values }: NonNullable<RefineSpec["route"]>): () => void {
    const [column, cells] = fixedColumn(2);
    const tests = values.map((operand) => createTest(this.rows, { field, operator: "=", operand }, this.zone));
    this.keyPrefix.push({ column });
    return () => {
      for (const test of tests) test.run();
      for (let row = 0; row < this.rows.count; row++) {
        let part = 0;
        while (part < tests.length && !bytes[tests[part].met + row]) part++;
        view.setUint16(cells + 2 * row, part, true);
      }
    };
  }

  refine(): void {
    for (const step of this.#steps) step();
  }

  /** Comes after the last step that can take rows out. */
  route(): void {
    this.#route?.();
  }

  ruleOr(unrouted: PartitionRule): PartitionRule {
    return this.#route ? "prefix" : unrouted;
  }
}

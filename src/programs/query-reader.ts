import type { MapContext } from "../engine/task/map-context.ts";
import type { Rows } from "../formats/rows.ts";
import type { RecordReader } from "../input/reader.ts";
import { fixedColumn, type Piece } from "../kernels/columns.ts";
import { PARTITION_PREFIX_BYTES } from "../kernels/exports.ts";
import { bytes, view } from "../kernels/kernel.ts";
import { createOperators, type Operator } from "../query/operators.ts";
import { createPredicate } from "../query/predicate.ts";
import { type Scope, scopeOf } from "../query/scope.ts";
import type { Query, Route } from "../query/spec.ts";
import type { PartitionRule } from "../shuffle/table.ts";

/** The front of a built-in command's mapper: it reads the fields that a query needs, and runs the query's operators. */
export class QueryReader {
  readonly reader: RecordReader;
  readonly rows: Rows;
  readonly scope: Scope;
  readonly operators: Required<Operator>;
  /** With --route: what a key must begin with, once `route` has run. */
  readonly keyPrefix: Piece[] = [];
  readonly #route: (() => void) | undefined;

  constructor(context: MapContext, query: Query, reader = context.read(query.inputFields, "fields")) {
    this.reader = reader;
    this.rows = this.reader.rows;
    this.scope = { ...scopeOf(context, this.rows), reader };
    this.operators = createOperators(query.operators, this.scope);
    if (query.route) this.#route = this.#router(query.route);
  }

  #router({ field, values }: Route): () => void {
    const [column, cells] = fixedColumn(PARTITION_PREFIX_BYTES);
    // A part may well stay empty, so the user is not told of a value that no record has.
    const scope: Scope = { ...this.scope, watch: undefined };
    const tests = values.map((text) =>
      createPredicate({ kind: "equals", field, values: [{ text, isBare: false }], isList: true }, scope),
    );
    this.keyPrefix.push({ column });
    return () => {
      for (const test of tests) test.evaluate();
      for (let row = 0; row < this.rows.count; row++) {
        let part = 0;
        while (part < tests.length && !bytes[tests[part].met + row]) part++;
        view.setUint16(cells + PARTITION_PREFIX_BYTES * row, part, true);
      }
    };
  }

  /** `run` then comes after the query's own operators. */
  addOperator(run: () => void): void {
    const before = this.operators.run;
    this.operators.run = () => {
      before();
      run();
    };
  }

  /** Comes after all that can take rows out. */
  route(): void {
    this.#route?.();
  }

  ruleOr(unrouted: PartitionRule): PartitionRule {
    return this.#route ? "prefix" : unrouted;
  }
}

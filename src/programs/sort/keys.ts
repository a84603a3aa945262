// Makes the keys whose bytes are in the order that the options of `sort` ask for.
import { orderedNumbers } from "../../formats/numbers.ts";
import { type Ordered, parseAll, type Parser } from "../../formats/parser.ts";
import type { Rows } from "../../formats/rows.ts";
import { RECORD_FIELD } from "../../formats/spec.ts";
import { orderedTimes } from "../../formats/times.ts";
import { joiner, type Piece } from "../../kernels/columns.ts";
import type { Column } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocateColumn } from "../../kernels/memory.ts";
import type { QueryReader } from "../query-reader.ts";
import type { SortKey } from "./plan.ts";

/** As `sort -n` reads a line: the number that it begins with, else zero. */
function leadingNumbers(rows: Rows, field: string): Ordered {
  const column = allocateColumn();
  const cells = rows.field(field);
  const parse = () => {
    kernel.orderNumbers(cells, rows.count, column, true);
    return !rows.settle(() => "it begins with a number of over 9,999 digits");
  };
  return { column, parse };
}

const ORDERS = { num: orderedNumbers, time: orderedTimes, leading: leadingNumbers };

/** A missing value sorts first, or last when descending. */
function keyPiece(rows: Rows, { field = RECORD_FIELD, type, descending }: SortKey, isLast: boolean): [Piece, Parser?] {
  const delimited = descending || !isLast;
  if (type === "text") return [{ column: rows.field(field), delimited, descending }];
  const { column, parse } = ORDERS[type](rows, field);
  return [{ column, delimited, descending }, parse];
}

/** Returns a function that runs the query on a batch, and gives the keys of the rows that are left. */
export function keyMaker(input: QueryReader, keys: SortKey[]): () => Column {
  const { rows } = input;
  const pieces = keys.map((key, index) => keyPiece(rows, key, index === keys.length - 1));
  const parsers = pieces.flatMap(([, parse]) => parse ?? []);
  const joinKeys = joiner([...input.keyPrefix, ...pieces.map(([piece]) => piece)]);
  return () => {
    input.operators.run();
    parseAll(parsers);
    input.route();
    return joinKeys(rows.count);
  };
}

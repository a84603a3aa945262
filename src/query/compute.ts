// The operator of --let and --calc: a field that JavaScript works out from others.
import { excerpt } from "../core/wording.ts";
import { toJson } from "../encoding/json.ts";
import { numberParser, readDoubles } from "../formats/numbers.ts";
import { allocateDoubles, parseAll, type Parser } from "../formats/parser.ts";
import { BAD, judge, type Rows } from "../formats/rows.ts";
import { clearColumns } from "../formats/scanner.ts";
import { cellLength, cellText, columnTexts, copyColumn, setCellText } from "../kernels/columns.ts";
import type { Column } from "../kernels/exports.ts";
import { kernel } from "../kernels/kernel.ts";
import { allocateColumn } from "../kernels/memory.ts";
import type { Scope } from "./scope.ts";
import type { Compute, ComputeInput } from "./spec.ts";
import { decodable } from "./texts.ts";
import { cached, type Computation } from "./value-cache.ts";

/** Null, undefined, and a number that is not finite are missing values. */
function textOf(result: unknown): string {
  if (typeof result === "string") return result;
  if (typeof result === "number") return Number.isFinite(result) ? String(result) : "";
  if (result instanceof Date) return result.toJSON() ?? "";
  return result === undefined || result === null ? "" : toJson(result);
}

/** A column with the field's numbers in plain spelling, and the parser that fills it. */
function plainNumbers(rows: Rows, field: string): [Column, Parser] {
  const column = allocateColumn();
  const [unused] = allocateDoubles();
  const read = (numbers: Column) => {
    kernel.parseDoubles(numbers, rows.count, unused);
    copyColumn(column, numbers, rows.count);
  };
  return [column, numberParser(rows, field, read)];
}

/** Every text but the empty one is true to JavaScript. */
function truthOf(text: string): unknown {
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
  return /^0(\.0+)?$/.test(text) ? 0 : text;
}

/** Returns a function that makes an input's arguments of its cells. */
function argumentReader({
  field,
  use,
  isOptional,
}: ComputeInput): (cells: Column, count: number) => ArrayLike<unknown> {
  // A missing value is undefined if the expression has a default for it. Otherwise it is NaN, or empty text.
  if (use === "number") {
    const [, values] = allocateDoubles();
    return (cells, count) => {
      readDoubles(cells, count, values);
      return isOptional
        ? Array.from(values.subarray(0, count), (value) => (Number.isNaN(value) ? undefined : value))
        : values;
    };
  }
  return (cells, count) => {
    const texts = columnTexts(decodable(field, cells, count), count);
    return use === "truth" ? texts.map(truthOf) : isOptional ? texts.map((text) => text || undefined) : texts;
  };
}

/** Its outputs are the result, and the message of what the expression threw. */
function computation({ code, inputs }: Compute): Computation {
  const rowArguments = inputs.map((_, index) => `all[${index}][row]`).join();
  let lacksNumber = false;
  const needed = (value: number) => ((lacksNumber ||= Number.isNaN(value)), value);
  const expression = new Function(`"use strict"; return ${code};`)();
  const evaluate = new Function("expression", "needed", `return (all, row) => expression(needed, ${rowArguments})`)(
    expression,
    needed,
  ) as (all: ArrayLike<unknown>[], row: number) => unknown;
  const readers = inputs.map(argumentReader);
  return (columns, [results, faults], count) => {
    const all = readers.map((read, index) => read(columns[index], count));
    clearColumns([faults], count);
    for (let row = 0; row < count; row++) {
      lacksNumber = false;
      let text = "";
      try {
        const result = evaluate(all, row);
        if (typeof result === "number" && !lacksNumber && kernel.setDoubleCell(results, row, result)) continue;
        text = textOf(result);
      } catch (error) {
        if (!lacksNumber) setCellText(faults, row, excerpt(String(error)) || "it threw");
      }
      setCellText(results, row, lacksNumber ? "" : text);
    }
  };
}

/** A row for which the expression throws is a bad record. */
export function computeOperator(spec: Compute, { rows }: Scope): { run(): void } {
  const parsers: Parser[] = [];
  const columns = spec.inputs.map(({ field, use }) => {
    if (use !== "number") return rows.field(field);
    const [column, parse] = plainNumbers(rows, field);
    parsers.push(parse);
    return column;
  });
  const mayQuoteInput = spec.givesText && spec.inputs.some(({ use }) => use === "text");
  rows.madeFields.set(spec.name, mayQuoteInput ? undefined : { kind: "point" });
  const faults = allocateColumn();
  const compute = cached(columns, [rows.field(spec.name), faults], computation(spec));
  return {
    run() {
      parseAll(parsers);
      compute(rows.count);
      if (kernel.totalLength(faults, rows.count) === 0) return;
      for (let row = 0; row < rows.count; row++) if (cellLength(faults, row) > 0) judge(row, BAD);
      rows.settle((row) => `the expression for ${spec.name} failed: ${cellText(faults, row)}`);
    },
  };
}

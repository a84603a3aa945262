// The operator of --let and --calc: a field that JavaScript works out from others.
import { excerpt } from "../core/wording.ts";
import { toJson } from "../encoding/json.ts";
import { numberParser, readDoubles } from "../formats/numbers.ts";
import { allocateDoubles, parseAll, type Parser } from "../formats/parser.ts";
import { BAD, judge, type Rows } from "../formats/rows.ts";
import { clearColumns } from "../formats/scanner.ts";
import { cellLength, cellText, columnTexts, copyColumn, setCellText, setDoubleCells } from "../kernels/columns.ts";
import type { Column } from "../kernels/exports.ts";
import { kernel } from "../kernels/kernel.ts";
import { allocateColumn } from "../kernels/memory.ts";
import type { Scope } from "./scope.ts";
import type { Compute, ComputeInput } from "./spec.ts";
import { decodable } from "./texts.ts";
import { cached, type Computation } from "./value-cache.ts";

/** For any result but a finite number. Null, undefined, and the other numbers are missing values. */
function textOf(result: unknown): string {
  if (typeof result === "string") return result;
  if (result instanceof Date) return result.toJSON() ?? "";
  return result === undefined || result === null || typeof result === "number" ? "" : toJson(result);
}

/** Every text but the empty one is true to JavaScript. */
function truthOf(text: string): unknown {
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
  return /^0(\.0+)?$/.test(text) ? 0 : text;
}

/** One of an expression's inputs. */
interface Argument {
  /** The batch's cells, once `parse` has run. */
  column: Column;
  parse?: Parser;
  /** The values of that column, or of one that has some of its cells. */
  read(cells: Column, count: number): ArrayLike<unknown>;
}

/** A missing value is undefined if the expression has a default for it, and otherwise NaN. */
function numberArgument(rows: Rows, { field, isOptional }: ComputeInput): Argument {
  const column = allocateColumn();
  const [, values] = allocateDoubles();
  const parse = numberParser(rows, field, (plain) => {
    readDoubles(plain, rows.count, values);
    copyColumn(column, plain, rows.count);
  });
  const read = (cells: Column, count: number) => {
    if (cells !== column) readDoubles(cells, count, values);
    if (!isOptional) return values;
    return Array.from(values.subarray(0, count), (value) => (Number.isNaN(value) ? undefined : value));
  };
  return { column, parse, read };
}

/** A missing value is undefined if the expression has a default for it, and otherwise empty text. */
function textArgument(rows: Rows, { field, use, isOptional }: ComputeInput): Argument {
  const read = (cells: Column, count: number) => {
    const texts = columnTexts(decodable(field, cells, count), count);
    return use === "truth" ? texts.map(truthOf) : isOptional ? texts.map((text) => text || undefined) : texts;
  };
  return { column: rows.field(field), read };
}

/** Its outputs are the result, and the message of what the expression threw. */
function computation(code: string, inputs: Argument[]): Computation {
  const rowArguments = inputs.map((_, index) => `all[${index}][row]`).join();
  let lacksNumber = false;
  const needed = (value: number) => ((lacksNumber ||= Number.isNaN(value)), value);
  const expression = new Function(`"use strict"; return ${code};`)();
  const evaluate = new Function("expression", "needed", `return (all, row) => expression(needed, ${rowArguments})`)(
    expression,
    needed,
  ) as (all: ArrayLike<unknown>[], row: number) => unknown;
  const all: ArrayLike<unknown>[] = inputs.map(() => []);
  /** The results that are numbers, with NaN for the others. */
  const [, numbers] = allocateDoubles();
  const evaluateRows = (results: Column, faults: Column, count: number) => {
    for (let row = 0; row < count; row++) {
      lacksNumber = false;
      let text = "";
      try {
        const result = evaluate(all, row);
        if (typeof result === "number" && Number.isFinite(result) && !lacksNumber) {
          numbers[row] = result;
          continue;
        }
        text = textOf(result);
      } catch (error) {
        if (!lacksNumber) setCellText(faults, row, excerpt(String(error)) || "it threw");
      }
      numbers[row] = NaN;
      setCellText(results, row, lacksNumber ? "" : text);
    }
  };
  return (columns, [results, faults], count) => {
    inputs.forEach(({ read }, index) => (all[index] = read(columns[index], count)));
    clearColumns([faults], count);
    evaluateRows(results, faults, count);
    setDoubleCells(results, numbers, count);
  };
}

/** A row for which the expression throws is a bad record. */
export function computeOperator(spec: Compute, { rows }: Scope): { run(): void } {
  const inputs = spec.inputs.map((input) => (input.use === "number" ? numberArgument : textArgument)(rows, input));
  const parsers = inputs.flatMap(({ parse }) => parse ?? []);
  const columns = inputs.map(({ column }) => column);
  const mayQuoteInput = spec.givesText && spec.inputs.some(({ use }) => use === "text");
  rows.madeFields.set(spec.name, mayQuoteInput ? undefined : { kind: "point" });
  const faults = allocateColumn();
  const outputs = [rows.field(spec.name), faults];
  const evaluate = computation(spec.code, inputs);
  // Arithmetic takes less time than looking up its result would.
  const compute = spec.isArithmetic
    ? (count: number) => evaluate(columns, outputs, count)
    : cached(columns, outputs, evaluate);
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

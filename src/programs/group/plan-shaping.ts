// Plans the steps that shape the result of `group`. Each is there only if an option asks for it:
//
//   group ─▶ fill, for each key with buckets ─▶ pivot ─▶ arrange: --calc, --having, --order, --top, --per
import { UsageError } from "../../core/errors.ts";
import { unknownField } from "../../core/wording.ts";
import type { ProgramSpec, Step } from "../../engine/task/step.ts";
import { type Aggregate, AGGREGATES } from "../../query/aggregates.ts";
import { conjunctsOf, fieldsOf } from "../../query/condition.ts";
import { fieldsReadBy, orderOperators } from "../../query/order-operators.ts";
import { planExpressions } from "../../query/plan.ts";
import type { Compute, Where } from "../../query/spec.ts";
import {
  type ArrangeSpec,
  arrangeStep,
  type OrderKey,
  type ResultColumn,
  resultStep,
  withPlaces,
} from "../arrange/plan.ts";
import type { FillSpec } from "../grid/fill.ts";
import type { PivotSpec } from "../grid/pivot.ts";
import { areNumberBuckets, type GroupKey } from "./keys.ts";
import type { GroupSettings } from "./options.ts";

/** The last two cells of a pivoted row, which have no name that an option could use. */
const PACKED_COLUMNS: ResultColumn[] = [
  { name: "\0names", type: "text" },
  { name: "\0cells", type: "text" },
];

function keyColumn({ field, buckets }: GroupKey): ResultColumn {
  return { name: field, type: areNumberBuckets(buckets) ? "number" : "text" };
}

/** In `--by time:1d,time:1h`, the second column goes by `time:1h`. */
function withOwnName(key: GroupKey, index: number, by: GroupKey[]): GroupKey {
  return by.findIndex(({ field }) => field === key.field) < index ? { ...key, field: key.text } : key;
}

function aggregateColumn({ name, kind }: Aggregate): ResultColumn {
  return { name, type: AGGREGATES[kind].isText ? "text" : "number" };
}

function emptyCell({ kind }: Aggregate): string {
  return AGGREGATES[kind].isZeroOfNothing ? "0" : "";
}

function ascending({ name, type }: ResultColumn): OrderKey {
  return { name, by: type, descending: false };
}

function keyNamed(by: GroupKey[], name: string, option: string): GroupKey {
  const key = by.find(({ field, text }) => name === field || name === text);
  if (!key) throw new UsageError(`${option} needs a field of --by, and ${name} is none`);
  return key;
}

function parseOrder(text: string, by: GroupKey[]) {
  const [, name, ...marks] = /^(.+?)(?::(num|desc|asc))?(?::(num|desc|asc))?$/s.exec(text)!;
  const key = by.find((each) => each.text === name);
  return { name: key?.field ?? name, isNumber: marks.includes("num"), descending: marks.includes("desc") };
}

/** A column that may hold anything goes by its numbers, and then by its text. */
function waysToOrder(
  name: string,
  compute: Compute | undefined,
  by: GroupKey[],
  aggregates: Aggregate[],
): OrderKey["by"][] {
  const key = by.find(({ field }) => field === name);
  if (key) return [keyColumn(key).type];
  if (compute) return compute.givesNumbers ? ["number"] : ["numbers first", "text"];
  // Any other name is that of a pivoted column.
  const { isText, isTime } = AGGREGATES[(aggregates.find((each) => each.name === name) ?? aggregates[0]).kind];
  return isTime ? ["time"] : isText ? ["numbers first", "text"] : ["number"];
}

function checkShaping({ top, per, pivot, fill }: GroupSettings, by: GroupKey[], aggregates: Aggregate[]): void {
  const names = [...by.map(({ field }) => field), ...aggregates.map(({ name }) => name)];
  // A name that the user has not chosen may stand twice, as in `--by count`.
  const taken = aggregates.find(({ name }) => !/:|^count$/.test(name) && names.indexOf(name) < names.lastIndexOf(name));
  const refusals: [unknown, string][] = [
    [taken, `--agg gives a column the name ${taken?.name}, which another has`],
    [per && top === undefined, "--per goes with --top N"],
    [pivot !== undefined && aggregates.length > 1, "--pivot takes one aggregate, since each value gets one column"],
    [fill && !by.some(({ buckets }) => buckets), "--fill needs buckets, as in --by time:1h or --by ms:100"],
  ];
  for (const [applies, message] of refusals) if (applies) throw new UsageError(message);
}

/** A column that --calc gives numbers is a number in the other expressions too. */
async function planCalculations({ calc = [] }: GroupSettings, isNumber: (name: string) => boolean): Promise<Compute[]> {
  let computes = await planExpressions(calc, "--calc");
  for (let round = 0; round < calc.length; round++) {
    const typeOf = (name: string) => computes.find((compute) => compute.name === name)?.givesNumbers ?? isNumber(name);
    computes = await planExpressions(calc, "--calc", computes.flatMap(fieldsReadBy).filter(typeOf));
  }
  return computes;
}

/** Checks the options, before any input is read. Returns a function that gives all steps, `group`'s own first. */
export async function planShaping(
  options: GroupSettings,
  groupKeys: GroupKey[],
  aggregates: Aggregate[],
): Promise<(first: Step) => Step[]> {
  const by = groupKeys.map(withOwnName);
  checkShaping(options, by, aggregates);
  const { top, fill, route, decimal, unit, tz, year, timeFormat } = options;
  const notation = { decimal, unit, tz, year, timeFormat };
  const pivot = options.pivot === undefined ? undefined : keyNamed(by, options.pivot, "--pivot");
  const grouped = [...by.map(keyColumn), ...aggregates.map(aggregateColumn)];
  const lead = grouped[by.length];
  const rowKeys = by.filter((key) => key !== pivot);
  const keys = rowKeys.map(keyColumn);
  const per = (options.per ?? []).map((name) => keyColumn(keyNamed(rowKeys, name, "--per")));
  const typeOf = (name: string) => (grouped.find((column) => column.name === name) ?? lead).type;

  const computes = await planCalculations(options, (name) => typeOf(name) === "number");
  const taken = computes.find(({ name }) => grouped.some((column) => column.name === name));
  if (taken) throw new UsageError(`--calc needs a new name, and the result has a column ${taken.name} already`);
  const calculated = computes.map(({ name, givesNumbers }): ResultColumn => ({
    name,
    type: givesNumbers ? "number" : "text",
  }));
  const tests = (options.having ?? []).flatMap(conjunctsOf).map((condition): Where => ({ kind: "where", condition }));
  const written = (options.order ?? []).map((text) => parseOrder(text, by));
  if (top !== undefined && written.length === 0) {
    if (lead.type !== "number")
      throw new UsageError(`--top goes by the first aggregate, and ${lead.name} is no number`);
    written.push({ name: lead.name, isNumber: true, descending: true });
  }
  // A condition on the pivoted field is about single cells, so it must come before they are joined into rows.
  const cellTests = tests.filter(({ condition }) => pivot && fieldsOf(condition).includes(pivot.field));
  const rowTests = tests.filter((test) => !cellTests.includes(test));
  const { operators, inputFields } = orderOperators(
    computes,
    rowTests,
    written.map(({ name }) => name),
  );

  const columnNames = grouped.map(({ name }) => name);
  const others = inputFields.filter((name) => !columnNames.includes(name));
  const unknown = [...(pivot ? [] : others), ...cellTests.flatMap(fieldsReadBy)].find(
    (name) => !columnNames.includes(name),
  );
  if (unknown !== undefined)
    throw new UsageError(unknownField(unknown, "the result", [...columnNames, ...calculated.map(({ name }) => name)]));
  if (pivot && inputFields.includes(pivot.field))
    throw new UsageError(`--pivot makes columns of the values of ${pivot.field}, so name one of those`);

  const before: ProgramSpec[] = [];
  for (const [axis, { buckets }] of by.entries()) {
    if (!fill || !buckets) continue;
    const spec: FillSpec = {
      columns: grouped,
      keyCount: by.length,
      axis,
      buckets,
      emptyCells: aggregates.map(emptyCell),
    };
    before.push({ name: "fill", options: spec });
  }
  /** Rows can be ordered, filled or pivoted only within one part, so all go to the first unless they are routed. */
  const stepsUpTo = (last: (reducers: number) => Step, gathersRows: boolean) => (first: Step) => {
    const reducers = gathersRows && !route ? 1 : first.reducers;
    const between = before.map((program) => resultStep(program, reducers, notation));
    return [{ ...first, reducers }, ...between, last(first.reducers)];
  };
  if (pivot) {
    const [aggregate] = aggregates;
    const spec: PivotSpec = {
      columns: grouped,
      keyCount: by.length,
      axis: by.indexOf(pivot),
      operators: cellTests,
      named: others,
      addsUp: AGGREGATES[aggregate.kind].addsUp === true,
      emptyCell: emptyCell(aggregate),
      // A pivoted result is in the order of its keys already.
      isLast: written.length + operators.length === 0,
    };
    const program = { name: "pivot", options: spec };
    const columns = keys.map(({ name }) => name);
    if (spec.isLast) return stepsUpTo((reducers) => ({ ...resultStep(program, reducers, notation), columns }), true);
    before.push(program);
  }

  const columns = pivot ? [...keys, lead, ...others.map((name) => ({ ...lead, name })), ...PACKED_COLUMNS] : grouped;
  const orderKeys = ({ name, isNumber, descending }: (typeof written)[number]): OrderKey[] => {
    const compute = computes.find((each) => each.name === name);
    const ways = isNumber ? (["number"] as const) : waysToOrder(name, compute, by, aggregates);
    return ways.map((way) => ({ name, by: way, descending }));
  };
  const order = [
    ...per.map(ascending),
    ...written.flatMap(orderKeys),
    // The sort is stable, so ties go by key as long as the rows come in that order. Filling leaves them in another.
    ...(fill ? keys.map(ascending) : []),
  ];
  const arrange: ArrangeSpec = {
    columns,
    operators,
    order,
    top,
    perCount: per.length,
    shown: [...withPlaces(columns).toSpliced(keys.length, pivot ? 1 + others.length : 0), ...calculated],
    packedAt: pivot && keys.length,
  };
  if (!pivot && order.length + operators.length === 0) return (first) => [first];
  return stepsUpTo((reducers) => arrangeStep(arrange, reducers, notation), pivot !== undefined || order.length > 0);
}

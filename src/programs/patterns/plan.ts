// Plans `patterns`. A survey counts the shapes of the messages, and learns templates from them. Then `group` runs with
// the pattern as its first key: on the survey's counts if those are all that is asked for, or else on the input again.
//
//   input ─▶ survey ─▶ shape, count ─▶ group ─▶ shaping         input ─▶ survey, ahead of the job
//               └────── templates ───────┘                        └────▶ group, with its templates ─▶ shaping
import { join } from "node:path";
import { UsageError } from "../../core/errors.ts";
import { type Parsed, text } from "../../core/options.ts";
import { MIB } from "../../core/units.ts";
import type { PlannedJob, Planning, Step } from "../../engine/task/step.ts";
import { isCommonField } from "../../formats/spec.ts";
import { type Aggregate, AGGREGATES } from "../../query/aggregates.ts";
import { fieldsMadeBy, fieldsReadBy, isMaker } from "../../query/order-operators.ts";
import { planQuery } from "../../query/plan.ts";
import type { Query } from "../../query/spec.ts";
import { resultStep } from "../arrange/plan.ts";
import type { GroupKey } from "../group/keys.ts";
import { GROUP_OPTIONS, type GroupSettings } from "../group/options.ts";
import { groupJob, type GroupSpec, planGrouping } from "../group/plan.ts";
import { withListsParted } from "../group/spaced-lists.ts";
import { planTexts } from "./plan-texts.ts";
import { type LabelSpec, PATTERN_FIELD, type SurveySpec, TEMPLATES_FILE } from "./spec.ts";

/** What the heap of the worker that learns has beyond the usual. */
const LEARNING_BYTES = 16 * MIB;
const PATTERN_KEY: GroupKey = { field: PATTERN_FIELD, text: PATTERN_FIELD };
/** The cells of the survey's rows. */
const [SHAPE_CELL, COUNT_CELL] = ["1", "2"];

export const PATTERNS_OPTIONS = {
  of: text("The field with the text [message or msg, or else the whole record]"),
  ...GROUP_OPTIONS,
};

export type PatternsSettings = Parsed<typeof PATTERNS_OPTIONS>;

function isPlainCount({ kind, condition }: Aggregate): boolean {
  return kind === "count" && !condition;
}

/** The pattern is the first key, and the most frequent comes first. --top has the same rule as in `group`. */
function asGroupOptions(options: GroupSettings): GroupSettings {
  const { by = [], agg = [], order, top } = options;
  const lead = agg.find(isPlainCount) ?? agg.find(({ kind }) => !AGGREGATES[kind].isText);
  const leadName = agg.length === 0 ? "count" : lead?.name;
  return {
    ...options,
    by: [PATTERN_KEY, ...by.filter(({ field }) => field !== PATTERN_FIELD)],
    order: order?.length || top !== undefined || leadName === undefined ? order : [`${leadName}:desc`],
  };
}

function checkOperators({ operators, route }: Query): void {
  if (operators.filter(isMaker).flatMap(fieldsMadeBy).includes(PATTERN_FIELD))
    throw new UsageError(`patterns makes the field ${PATTERN_FIELD} itself, so give the new field another name`);
  if (route?.field === PATTERN_FIELD || operators.flatMap(fieldsReadBy).includes(PATTERN_FIELD)) {
    throw new UsageError(
      "the patterns are found among the chosen records, so they can't choose, route or make fields of those\n" +
        "Use --having 'pattern~TEXT' to choose patterns, or --calc to make a column of them.",
    );
  }
}

/** Its rows are the shapes that the survey has listed, so a pattern's count is the sum of theirs. */
function regroupStep({ reducers, columns }: Step, { by, aggregates }: GroupSpec, templatesPath: string): Step {
  const sums = aggregates.map(({ name }): Aggregate => ({ kind: "sum", name, field: COUNT_CELL }));
  const group = { query: { inputFields: [SHAPE_CELL, COUNT_CELL], operators: [] }, by, aggregates: sums };
  const spec: LabelSpec = { kind: "label", group, textFields: [SHAPE_CELL], areShapes: true, templatesPath };
  return { ...resultStep({ name: "patterns", options: spec }, reducers), cut: "anywhere", columns };
}

async function planPatterns(given: PatternsSettings, planning: Planning): Promise<Step[]> {
  if (!planning.ahead) throw new UsageError("patterns runs on one machine, so leave out --spark");
  const options = asGroupOptions(await withListsParted(given, planning, [PATTERN_FIELD]));
  const { of } = given;
  const { step, spec, withShaping } = await planGrouping(options, (fields) => {
    const read = [...fields.filter((field) => field !== PATTERN_FIELD), ...(of === undefined ? [] : [of])];
    return planQuery(options, read, planning, of !== undefined && isCommonField(of) ? "lines" : undefined);
  });
  checkOperators(spec.query);
  const { formats, textFields, query } =
    of === undefined
      ? await planTexts(step.formats, spec.query, options, planning)
      : { formats: step.formats, textFields: [of], query: spec.query };

  const templatesPath = join(planning.scratch, TEMPLATES_FILE);
  const listsShapes = spec.by.length === 1 && spec.aggregates.every(isPlainCount) && !query.route;
  const stepOf = (own: SurveySpec | LabelSpec): Step => ({
    ...step,
    formats,
    light: false,
    program: { ...step.program, name: "patterns", options: own },
  });
  const survey: Step = {
    ...stepOf({ kind: "survey", query: { ...query, route: undefined }, listsShapes, textFields }),
    reducers: 1,
    cut: "never",
    columns: undefined,
  };
  if (listsShapes) return [survey, ...withShaping(regroupStep(step, spec, templatesPath))];

  const ahead = await planning.ahead();
  await ahead.reduce(survey, (await ahead.map(survey, await ahead.rereadableInputs())).runs);
  return withShaping(stepOf({ kind: "label", group: { ...spec, query }, areShapes: false, textFields, templatesPath }));
}

/** `onTerminal` makes a table the default. */
export function patternsJob(given: PatternsSettings, onTerminal = false): PlannedJob {
  return {
    ...groupJob(given, onTerminal),
    name: "patterns",
    planningBytes: LEARNING_BYTES,
    plan: (planning) => planPatterns(given, planning),
  };
}

// The two steps of `patterns`: the survey, and the grouping by pattern. `plan.ts` shows how they fit together.
import { readFileSync, writeFileSync } from "node:fs";
import { onScratch } from "../../core/files.ts";
import type { MapContext } from "../../engine/task/map-context.ts";
import type { Mapper, Program } from "../../engine/task/program.ts";
import type { Rows } from "../../formats/rows.ts";
import { cellText, copyColumn, setCellText } from "../../kernels/columns.ts";
import type { Column } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocateColumn } from "../../kernels/memory.ts";
import { cached } from "../../query/value-cache.ts";
import { COUNT_BYTES } from "../../shuffle/table.ts";
import { GroupMapper } from "../group/mapper.ts";
import { load as loadGroup } from "../group/program.ts";
import { QueryReader } from "../query-reader.ts";
import { learnTemplates } from "./learn.ts";
import { type LabelSpec, PATTERN_FIELD, type SurveySpec } from "./plan.ts";
import { sampleShapes } from "./sample.ts";
import { Templates } from "./templates.ts";
import { patternText, tokensOf } from "./tokens.ts";

/** Returns a column, and a function that fills it with the shapes of a batch. */
function shaper(rows: Rows, textFields: string[]): [Column, () => void] {
  const [first, ...others] = textFields.map((field) => rows.field(field));
  const [texts, shapes] = [allocateColumn(), allocateColumn()];
  const fill = () => {
    copyColumn(texts, first, rows.count);
    for (const other of others) kernel.fillEmptyCells(texts, other, rows.count);
    if (rows.mayHaveCodes) kernel.dropCodes(texts, 0, rows.count);
    kernel.maskValues(texts, rows.count, shapes);
  };
  return [shapes, fill];
}

function surveyMapper(context: MapContext, { query, textFields }: SurveySpec): Mapper {
  const { reader, rows, operators } = new QueryReader(context, query);
  const [shapes, fillShapes] = shaper(rows, textFields);
  const table = context.table("hash");
  return {
    reader,
    start: operators.start,
    map() {
      operators.run();
      fillShapes();
      table.put(shapes, 0, rows.count, COUNT_BYTES);
      kernel.countRows(table.states, rows.count, 0);
      context.counters.mapOutputRecords += rows.count;
    },
    finish: () => table.flush(),
  };
}

function labelMapper(context: MapContext, { group, textFields, areShapes, templatesPath }: LabelSpec): Mapper {
  const templates = new Templates(JSON.parse(onScratch(templatesPath, () => readFileSync(templatesPath, "utf8"))));
  // A shape may have any bytes, as a record may.
  const input = new QueryReader(context, group.query, context.read(group.query.inputFields, areShapes ? "none" : "fields"));
  const { rows } = input;
  const label = ([shapes]: readonly Column[], [patterns]: readonly Column[], count: number) => {
    for (let row = 0; row < count; row++) {
      const tokens = tokensOf(cellText(shapes, row));
      setCellText(patterns, row, patternText(templates.find(tokens) ?? tokens));
    }
  };
  const patterns = [rows.field(PATTERN_FIELD)];
  if (areShapes) input.addOperator(() => label([rows.field(textFields[0])], patterns, rows.count));
  else {
    const [shapes, fillShapes] = shaper(rows, textFields);
    const labelOnce = cached([shapes], patterns, label);
    input.addOperator(fillShapes);
    input.addOperator(() => labelOnce(rows.count));
  }
  rows.madeFields.set(PATTERN_FIELD, undefined);
  return new GroupMapper(context, group, input);
}

export function load(spec: SurveySpec | LabelSpec): Program {
  if (spec.kind === "label") return { ...loadGroup(spec.group), createMapper: (context) => labelMapper(context, spec) };
  const { templatesPath, listsShapes } = spec;
  return {
    createMapper: (context) => surveyMapper(context, spec),
    reduce(pairs, context) {
      const templates = learnTemplates(sampleShapes(pairs, listsShapes ? context.output() : undefined));
      onScratch(templatesPath, () => writeFileSync(templatesPath, JSON.stringify(templates)));
    },
  };
}

// The second step of `patterns`: that of `group`, on rows that are given their pattern first.
import { readFileSync } from "node:fs";
import { onScratch } from "../../core/files.ts";
import { dropGarbage } from "../../core/garbage.ts";
import type { MapContext } from "../../engine/task/map-context.ts";
import type { Mapper, Program } from "../../engine/task/program.ts";
import { cellText, setCellText } from "../../kernels/columns.ts";
import { cached, type Computation } from "../../query/value-cache.ts";
import { GroupMapper } from "../group/mapper.ts";
import { load as loadGroup } from "../group/program.ts";
import { QueryReader } from "../query-reader.ts";
import { addShapes } from "./shapes.ts";
import { type LabelSpec, PATTERN_FIELD } from "./spec.ts";
import { Templates } from "./templates.ts";
import { patternText, tokensOf } from "./tokens.ts";

/** After so many shapes, the heap is checked for garbage. */
const SHAPES_PER_CHECK = 16_384;

function labeller(templatesPath: string): Computation {
  const templates = new Templates(JSON.parse(onScratch(templatesPath, () => readFileSync(templatesPath, "utf8"))));
  let labelled = 0;
  return ([shapes], [patterns], count) => {
    for (let row = 0; row < count; row++) {
      const tokens = tokensOf(cellText(shapes, row));
      setCellText(patterns, row, patternText(templates.find(tokens) ?? tokens));
      if (++labelled % SHAPES_PER_CHECK === 0) dropGarbage();
    }
  };
}

function createMapper(context: MapContext, { group, textFields, areShapes, templatesPath }: LabelSpec): Mapper {
  const { query } = group;
  // A shape may have any bytes, as a record may.
  const input = new QueryReader(context, query, context.read(query.inputFields, areShapes ? "none" : "fields"));
  const { rows } = input;
  const shapes = [areShapes ? rows.field(textFields[0]) : addShapes(input, textFields)];
  const patterns = [rows.field(PATTERN_FIELD)];
  const label = labeller(templatesPath);
  // The survey lists no shape twice, so only records are worth a cache.
  const fill = areShapes ? (count: number) => label(shapes, patterns, count) : cached(shapes, patterns, label);
  input.addOperator(() => fill(rows.count));
  rows.madeFields.set(PATTERN_FIELD, undefined);
  return new GroupMapper(context, group, input);
}

export function load(spec: LabelSpec): Program {
  return { ...loadGroup(spec.group), createMapper: (context) => createMapper(context, spec) };
}

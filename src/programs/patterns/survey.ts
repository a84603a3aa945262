// The first step of `patterns`. It counts the shapes on every core, and its one reducer learns templates from them.
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onScratch } from "../../core/files.ts";
import type { MapContext } from "../../engine/task/map-context.ts";
import type { Mapper, Program } from "../../engine/task/program.ts";
import { cellLength, cellStart } from "../../kernels/columns.ts";
import { kernel, view } from "../../kernels/kernel.ts";
import { allocate } from "../../kernels/memory.ts";
import type { Pairs } from "../../shuffle/pairs.ts";
import { COUNT_BYTES } from "../../shuffle/table.ts";
import { QueryReader } from "../query-reader.ts";
import { learnTemplates } from "./learn.ts";
import { MOST_SHAPE_BYTES, Sample, type TakeShape } from "./sample.ts";
import { addShapes } from "./shapes.ts";
import { type SurveySpec, TEMPLATES_FILE } from "./spec.ts";

function createMapper(context: MapContext, { query, textFields }: SurveySpec): Mapper {
  const input = new QueryReader(context, query);
  const { reader, rows, operators } = input;
  const shapes = addShapes(input, textFields);
  const table = context.table("hash");
  return {
    reader,
    start: operators.start,
    map() {
      operators.run();
      table.put(shapes, 0, rows.count, COUNT_BYTES);
      kernel.countRows(table.states, rows.count, 0);
      context.counters.mapOutputRecords += rows.count;
    },
    finish: () => table.flush(),
  };
}

function forEachShape(pairs: Pairs, take: TakeShape): void {
  // The shape is copied, since its pairs may go on in the next batch.
  const shape = allocate(MOST_SHAPE_BYTES);
  let [length, total] = [0, 0];
  for (let count; (count = pairs.next()) > 0;) {
    for (let row = 0; row < count; row++) {
      if (!pairs.repeatsKey(row)) {
        if (total > 0) take(shape, length, total);
        total = 0;
        length = cellLength(pairs.keys, row);
        kernel.copyBytes(shape, cellStart(pairs.keys, row), length);
      }
      total += view.getFloat64(cellStart(pairs.values, row), true);
    }
  }
  if (total > 0) take(shape, length, total);
}

export function load(spec: SurveySpec): Program {
  return {
    createMapper: (context) => createMapper(context, spec),
    reduce(pairs, context) {
      const out = spec.listsShapes ? context.output() : undefined;
      const sample = new Sample((shape, length, count) => {
        out?.bytes(shape, length);
        out?.count(count);
        out?.endRow();
      });
      forEachShape(pairs, (shape, length, total) => sample.offer(shape, length, total));
      const { templates, alike } = learnTemplates(sample.shapes());
      sample.close(alike);
      const templatesPath = join(dirname(context.attempt.pathPrefix), TEMPLATES_FILE);
      onScratch(templatesPath, () => writeFileSync(templatesPath, JSON.stringify(templates)));
    },
  };
}

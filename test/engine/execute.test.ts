import { join } from "node:path";
import { expect, test } from "vitest";
import { execute } from "../../src/engine/coordinator/execute.ts";
import { LocalBackend } from "../../src/engine/coordinator/local-backend.ts";
import type { PlannedJob } from "../../src/engine/task/step.ts";
import type { InputFormats } from "../../src/formats/spec.ts";
import { jobFile } from "../../src/programs/job-file/plan.ts";
import { filesIn, folderWith } from "../helpers.ts";

const FILES = {
  "job.mjs": `export default {
    fields: { city: "text", sold: "number" },
    map: ({ city, sold }, emit) => emit(city, sold),
    reduce: (city, amounts, emit) => emit(city, [...amounts].join("+")),
  };`,
  a: "city,sold\nOslo,1\nLima,2\n",
  b: "sold,city\n3,Lima\n",
  c: '{"city":"Oslo","sold":4}\n{"sold":5,"city":"Pune"}\n',
};
const FORMATS: InputFormats = [
  { firstInput: 0, spec: { format: "csv" } },
  { firstInput: 2, spec: { format: "jsonl" } },
];

test.each([
  ["in one task", undefined],
  ["in a task for each split", 16],
])("a step reads each input in its own format, %s", async (_, splitSize) => {
  const folder = folderWith(FILES);
  const plain = jobFile(join(folder, "job.mjs"), { format: "csv" });
  const mixed: PlannedJob = {
    ...plain,
    plan: async (planning) => (await plain.plan(planning)).map((step) => ({ ...step, formats: FORMATS })),
  };
  const [input, output] = [["a", "b", "c"].map((name) => join(folder, name)), join(folder, "out")];
  await execute(mixed, { input, output, splitSize, workers: 1 }, LocalBackend);
  expect(filesIn(output)).toEqual({ _SUCCESS: "", "part-r-00000": "Lima\t2+3\nOslo\t1+4\nPune\t5\n" });
});

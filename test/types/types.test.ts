// Compiles the fixtures, the examples and the benchmark's jobs against the built declarations.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, ROOT } from "../helpers.ts";

const TSCONFIG = join(ROOT, "test/types/tsconfig.json");

function compile(project: string, ...flags: string[]) {
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  return spawnSync(process.execPath, [tsc, "--pretty", "false", "-p", project, ...flags], { encoding: "utf8" });
}

test("right jobs compile with the types that they should have, and wrong ones do not", () => {
  expect(compile(TSCONFIG)).toMatchObject({ stdout: "", status: 0 });
});

test("the declarations need no package but Node's, since a user has none of those that are bundled", () => {
  const files = compile(TSCONFIG, "--listFilesOnly").stdout;
  const packages = new Set(files.match(/(?<=node_modules\/)(@[^/]+\/)?[^/]+/g));
  expect([...packages].filter((name) => !name.includes("typescript")).sort()).toEqual(["@types/node", "undici-types"]);
});

test("each mistake gets one message, which names it", () => {
  const mistakes = {
    '{ map: (line, emit) => emit(line, "1"), reduce: sum }':
      "'string' is not assignable to parameter of type 'number | Vector'",
    "{ map: (line, emit: Emit<string, string>) => emit(line, line), reduce: sum }":
      "an aggregator that takes the values",
    "{ map() {}, reduse: sum }": "Did you mean to write 'reduce'?",
    '{ fields: { user: "text" }, map: (row) => row.usr }': "Did you mean 'user'?",
  };
  const folder = folderWith({
    "tsconfig.json": JSON.stringify({
      extends: TSCONFIG,
      compilerOptions: { typeRoots: [join(ROOT, "node_modules/@types")] },
      include: ["*.mts"],
    }),
    "jobs.mts": `import { defineJob, type Emit, sum } from "mapfold";
${Object.keys(mistakes)
  .map((job) => `defineJob(${job});`)
  .join("\n")}`,
  });
  expect(compile(folder).stdout.trim().split("\n")).toEqual(
    Object.values(mistakes).map((message) => expect.stringContaining(message)),
  );
});

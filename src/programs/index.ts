// Every program that a worker can load, by the name in a `ProgramSpec`.
import type { LoadProgram, Program } from "../engine/task/program.ts";
import type { ProgramFiles } from "../engine/task/step.ts";
import * as lookup from "../query/lookup/survey.ts";
import * as arrange from "./arrange/program.ts";
import * as dedupe from "./dedupe/program.ts";
import * as fieldNames from "./field-names/program.ts";
import * as filter from "./filter/program.ts";
import * as fill from "./grid/fill.ts";
import * as pivot from "./grid/pivot.ts";
import * as group from "./group/program.ts";
import * as closing from "./job-file/closing.ts";
import * as jobFile from "./job-file/load.ts";
import * as join from "./join/program.ts";
import * as sortCheck from "./sort/check-program.ts";
import * as sort from "./sort/program.ts";
import * as wordcount from "./wordcount/program.ts";

const PROGRAMS: Record<string, (options: never, files: ProgramFiles) => unknown> = {
  wordcount: wordcount.load,
  filter: filter.load,
  group: group.load,
  sort: sort.load,
  "sort-check": sortCheck.load,
  dedupe: dedupe.load,
  arrange: arrange.load,
  fill: fill.load,
  pivot: pivot.load,
  lookup: lookup.load,
  join: join.load,
  "job-file": jobFile.load,
  "job-file-sharing": jobFile.loadSharingTest,
  "job-file-until": jobFile.loadUntilTest,
  "job-file-closing": closing.load,
  "field-names": fieldNames.load,
  patterns: async (options) => (await import("./patterns/program.ts")).load(options),
  // These two bring libraries that are slow to load.
  peek: async (options) => (await import("./peek/program.ts")).load(options),
  streaming: async (options) => (await import("./streaming/program.ts")).load(options),
};

export const loadProgram: LoadProgram = async ({ name, options, files = {} }) =>
  PROGRAMS[name](options as never, files) as Program;

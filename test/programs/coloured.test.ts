import { expect, test } from "vitest";
import { cli } from "../helpers.ts";

const FILES = {
  "app.log": '\x1b[32m{"level":"info"}\x1b[0m\n\x1b[31m{"level":"error"}\x1b[0m\n',
  "job.mjs": 'export default { format: "jsonl", reducers: 0, map: (event, emit) => emit(event.level, 1) };',
};

test.each([
  ["wordcount app.log", "error\t1\ninfo\t1\nlevel\t2\n"],
  ["wordcount --words ascii app.log", "levelerror\t1\nlevelinfo\t1\n"],
  ["wordcount --words raw --top 1 app.log", '\x1b[31m{"level":"error"}\x1b[0m\t1\n'],
  ["group --by level app.log", "error\t1\ninfo\t1\n"],
  ["run job.mjs app.log", "info\t1\nerror\t1\n"],
  ["sort --by level app.log", '\x1b[31m{"level":"error"}\x1b[0m\n\x1b[32m{"level":"info"}\x1b[0m\n'],
])("%s on a coloured log", (command, stdout) => {
  expect(cli(command, FILES).stdout).toBe(stdout);
});

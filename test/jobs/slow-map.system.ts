// A few slow records are shared between the workers, unless that would change the result.
import { expect, test } from "vitest";
import { cli } from "../helpers.ts";

const EIGHT = "1\n2\n3\n4\n5\n6\n7\n8\n";
const FILES = { "in.txt": EIGHT, "empty.txt": "", "a.txt": EIGHT.slice(0, 14), "b.txt": EIGHT.slice(14) };

/** The first record waits until another thread has begun one, so no result depends on the machine's speed. */
const SHARED = `import { existsSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
export default {
  async map(line, emit) {
    if (line !== "1") writeFileSync("begun", "");
    while (!existsSync("begun")) await sleep(10);
    emit("", line);
  },
  cleanup() {},
};`;

test.for(["in.txt", "a.txt empty.txt b.txt", "-", "in.txt --reducers 0", "- --reducers 0"])(
  "a second worker takes records while the first is busy: %s",
  (args) => {
    const files = { ...FILES, "job.mjs": SHARED };
    const { stdout } = cli(`run job.mjs --workers 2 --task-timeout 30s --attempts 1 ${args}`, files, { input: EIGHT });
    expect(stdout).toBe(EIGHT.replace(/\d/g, "\t$&"));
  },
);

const PAUSE = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 150)";

test.for([
  ["a counter", `let seen = 0; export default { map(line, emit) { ${PAUSE}; emit(++seen) } }`, EIGHT],
  [
    "a cleanup that emits",
    `const all = []; const keep = (line) => all.push(line);
export default { map(line) { ${PAUSE}; keep(line) }, cleanup(emit) { emit(all.join("")) }, reducers: 0 }`,
    "12345678\n",
  ],
])("a small input stays with one task if the job has %s", ([, source, expected]) => {
  expect(cli("run job.mjs --workers 2 in.txt", { ...FILES, "job.mjs": source }).stdout).toBe(expected);
});

test("a slow setup is not repeated for quick records", () => {
  const source = `export default { setup() { console.log("setup"); ${PAUSE}; ${PAUSE} }, map() {}, reducers: 0 }`;
  expect(cli("run job.mjs --workers 2 in.txt", { ...FILES, "job.mjs": source }).stderr).toBe("setup\n");
});

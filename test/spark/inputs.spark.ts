import { readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../helpers.ts";
import { PACKERS } from "../input/archives.ts";
import { expectSameParts, onSpark, THREADS } from "./cluster.ts";

test("globs, folders, holes, live files and records without a key are read as on one machine", async () => {
  const cwd = folderWith({
    "logs (1)/_a-10:00.log": `${"\0".repeat(100_000)}id,n\n1,a\n,b\n${"\0".repeat(50_000)},c\n1,d\n2`,
    "logs 1/a.log": "id,n\nwrong,x\n",
    "more/b.log": "id,n\n3,e\n",
    "more/_old/c.log": "id,n\n4,f\n",
    "more/Thumbs.db": "x",
  });
  // It must still be live when Spark has started.
  const soon = Date.now() / 1000 + 50;
  utimesSync(join(cwd, "logs (1)/_a-10:00.log"), soon, soon);
  const job = ["dedupe", "--by", "id", "--keep-order", "--split-size", "40000", "logs (?)/*.log", "more"];
  const { counters, notices, steps } = await expectSameParts(cwd, job, THREADS);
  expect([counters.mapInputRecords, counters.outputRecords, steps.length]).toEqual([5, 4, 2]);
  expect(notices.join("\n")).toMatch(/left out 1 file[^]*unfinished[^]*kept 2 records[^]*150000 NUL bytes/);
});

test("a file that grows is read to the end of its line, and one that is cut and grows fails", async () => {
  const changing = (change: string) =>
    folderWith({
      log: "a\nha",
      "job.mjs": `import * as fs from "node:fs";
export default { setup: ({ phase, params }) => phase === "map" && fs.${change}, map: (line, emit) => emit(line) };`,
    });
  const run = (cwd: string, status: number) =>
    onSpark(["run", "job.mjs", "-D", `log=${join(cwd, "log")}`, "log", ...THREADS], cwd, status);
  const growing = changing(String.raw`appendFileSync(params.log, "lf\nlater\n")`);
  expect((await run(growing, 0)).stdout).toBe("a\nhalf\n");
  expect(readFileSync(join(growing, "log"), "utf8")).toContain("later");
  const rewritten = changing(String.raw`writeFileSync(params.log, "other and longer\n")`);
  expect((await run(rewritten, 1)).stderr).toContain("log has changed");
});

test("an archive is refused", async () => {
  const cwd = folderWith({ "a.tgz": await PACKERS.tgz([["a", "a\n"]]) });
  expect((await onSpark(["wordcount", "a.tgz", ...THREADS], cwd, 2)).stderr).toContain("a.tgz is a tar archive");
});

test("a map that returns its pairs fails the job", async () => {
  const cwd = folderWith({ in: "a\n" });
  const { stderr } = await onSpark(["run", "--map", "return [[line, 1]]", "in", ...THREADS], cwd, 1);
  expect(stderr).toContain("map returns arrays");
});

// A job that fails on Spark says why in a few lines, and leaves nothing behind.
import { existsSync, readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, mapfold } from "../helpers.ts";
import { addOnPath } from "../jobs/modules.ts";
import { bytesIn, CLUSTER, conf, lines, onSpark, start, THREADS } from "./cluster.ts";
import { objectStore } from "./store.ts";

const INPUT = { "in.txt": lines(1000, (index) => `line ${index + 1}`) };
const SOON = { timeout: 200_000, interval: 100 };

async function failure(files: Record<string, string>, args: string[], status = 1) {
  const cwd = folderWith({ ...INPUT, ...files });
  const before = readdirSync(cwd);
  const { stderr } = await onSpark([...args, ...THREADS, "-o", "out", "in.txt"], cwd, status);
  expect(readdirSync(cwd)).toEqual(before);
  return { cwd, stderr };
}

test("an exception shows the record's line and the job's own frame, as on one machine", async () => {
  const job = `export default {
    map(line: string) {
      if (line === "line 900") throw new Error("not this one");
    },
  };`;
  const { cwd, stderr } = await failure({ "job.ts": job }, ["run", "job.ts", "--split-size", "3K"]);
  expect(stderr).toMatch(/^mapfold: in\.txt:900: Error: not this one\n.*job\.ts:3:/s);
  expect(stderr).toBe(mapfold(["run", "job.ts", "in.txt"], { cwd, status: 1 }).stderr);
});

test("a lookup table that no task could hold is refused", async () => {
  const table = `k,v\n${lines(1_100_000, (index) => `${index},value`)}`;
  const job = ["group", "--lookup", "t.csv", "--on", "_record=k", "--by", "v", "--memory", "256M"];
  const { stderr } = await failure({ "t.csv": table }, job);
  expect(stderr).toMatch(/^mapfold: the lookup table t\.csv takes .* a task on Spark has for it\nRaise --memory/);
});

test("a task that hangs is ended", async () => {
  const { stderr } = await failure({}, ["run", "--map", "for (;;);", "--attempts", "1", "--task-timeout", "1s"]);
  expect(stderr).toContain("no progress for 1 s");
});

test("an executor without Node is named", async () => {
  const { stderr } = await failure({}, ["wordcount", ...conf({ "spark.mapfold.node": "./no-node-here" })]);
  expect(stderr).toMatch(/can't run "\.\/no-node-here"\nInstall Node.*spark\.mapfold\.node=PATH\.\n$/);
});

// This path leads each process to its own working folder, as a local path leads each machine to its own disk.
test.runIf(existsSync("/proc/self/cwd"))("an output on a disk that executors don't share fails the job", async () => {
  const cwd = folderWith(INPUT);
  const { stderr } = await onSpark(["wordcount", ...CLUSTER, "-o", "/proc/self/cwd/out", "in.txt"], cwd, 2);
  expect(stderr).toMatch(/can't see file:.*\nName an --output that all executors share/);
  expect(readdirSync(cwd)).toEqual(["in.txt"]);
});

test("--overwrite spares a folder with files that are not mapfold's", async () => {
  const { cwd, stderr } = await failure({ "out/notes.txt": "mine" }, ["wordcount", "--overwrite"], 2);
  expect(stderr).toContain("out holds notes.txt, which mapfold did not write");
  expect(readdirSync(join(cwd, "out"))).toEqual(["notes.txt"]);
});

test("an add-on is shipped, and a file that the code does not name is missed with advice", async () => {
  const job = `import { readFileSync } from "node:fs";
    import addOn from ${JSON.stringify(addOnPath())};
    export default { map: () => addOn.parseSync.name && readFileSync(__dirname + ["/be", "side"].join("")) };`;
  const { stderr } = await failure({ "job.ts": job, beside: "" }, ["run", "job.ts"]);
  expect(stderr).toMatch(/ENOENT.*beside'\n[^]*job\.ts:3:[^]*only the files and packages that the job's code names/);
});

test("a job that names too much to ship is refused", async () => {
  const cwd = folderWith({
    ...INPUT,
    "job.ts": 'new URL("model", import.meta.url); export default { map() {} }',
    model: "",
  });
  truncateSync(join(cwd, "model"), 2 ** 31);
  const { stderr } = await onSpark(["run", "job.ts", "in.txt", ...THREADS], cwd, 2);
  expect(stderr).toMatch(/can be shipped to Spark's executors\nThe largest is .*model, with 2/);
});

test("on an object store, a part that can't be moved leaves the earlier result in place", async () => {
  const cwd = folderWith({ ...INPUT, "out/part-r-00000": "earlier" });
  const job = ["wordcount", "-R", "2", "--overwrite", "-o", `store://${cwd}/out`, "in.txt"];
  const { stderr } = await onSpark([...job, ...THREADS, ...objectStore("part-r-00001").options], cwd, 1);
  expect(stderr).toContain("the file system refused");
  expect([readdirSync(cwd), bytesIn(join(cwd, "out"))]).toEqual([["in.txt", "out"], { "part-r-00000": "earlier" }]);
});

test("the real spark-submit without Java gets a clear message", () => {
  const env = { JAVA_HOME: folderWith() };
  const { stderr } = mapfold(["wordcount", ...THREADS, "in.txt"], { cwd: folderWith(INPUT), env, status: 2 });
  expect(stderr).toMatch(/^mapfold: Spark found no Java/);
});

test("Ctrl-C ends Spark and its tasks, and leaves no output", async () => {
  const cwd = folderWith(INPUT);
  const pidFile = join(folderWith(), "pids");
  const map = `process.getBuiltinModule("fs").writeFileSync(context.params.file, process.pid + " " + process.ppid); for (;;);`;
  const { child, ended } = start(
    ["run", "--map", map, "-D", `file=${pidFile}`, ...THREADS, "-o", "out", "in.txt"],
    cwd,
  );
  await expect.poll(() => existsSync(pidFile) && readFileSync(pidFile, "utf8"), SOON).toMatch(/^\d+ \d+$/);
  child.kill("SIGINT");
  const { status, signal, stderr } = await ended;
  expect([status === 130 || signal === "SIGINT", stderr]).toEqual([true, ""]);
  expect(readdirSync(cwd)).toEqual(["in.txt"]);
  const isRunning = (pid: string) => {
    try {
      // A killed process that nobody has waited for still answers.
      return process.kill(Number(pid), 0) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
    } catch {
      return false;
    }
  };
  await expect.poll(() => readFileSync(pidFile, "utf8").split(" ").filter(isRunning), SOON).toEqual([]);
});

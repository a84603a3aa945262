import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { IS_WINDOWS } from "../../src/core/platform/system.ts";
import { filesIn, folderWith, mapfold } from "../helpers.ts";
import { started, until } from "../running.ts";

const SORT = ["sort", "--tmp-dir", "tmp", "-o", "out"];
const MAPPING = /phase="map"/;
const result = (text: string) => ({ _SUCCESS: "", "part-r-00000": text });
const leftovers = (cwd: string) =>
  [...readdirSync(cwd), ...readdirSync(join(cwd, "tmp"))].filter((name) => name.startsWith("."));

/** Windows lets no program send a signal that another can catch. */
const signalTest = test.skipIf(IS_WINDOWS);

signalTest.each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
] as const)("%s stops a job that waits for input, and leaves nothing", async (signal, status) => {
  const cwd = folderWith({ "a.txt": "b\na\n" });
  const job = started([...SORT, "a.txt", "-"], cwd);
  await job.logged(/attempt ended/);
  job.child.kill(signal);
  expect(await job.ended()).toEqual({ status, stderr: expect.not.stringContaining("mapfold:") });
  expect(readdirSync(cwd, { recursive: true }).sort()).toEqual(["a.txt", "tmp"]);
});

signalTest("SIGHUP does not stop a job that has no terminal", async () => {
  const cwd = folderWith({ "a.txt": "b\n" });
  const job = started([...SORT, "a.txt", "-"], cwd);
  await job.logged(/attempt ended/);
  job.child.kill("SIGHUP");
  expect((await job.ended("a\n")).status).toBe(0);
  expect(filesIn(join(cwd, "out"))).toEqual(result("a\nb\n"));
});

signalTest("a signal stops a job whose code never yields, and keeps the old result", async () => {
  const cwd = folderWith({ "a.txt": "a\n", "out/part-r-00000": "old\n", "out/_SUCCESS": "" });
  const job = started(
    ["run", "--map", "console.log('spinning'); for (;;);", ...SORT.slice(1), "--overwrite", "a.txt"],
    cwd,
  );
  await job.logged(/^spinning/m);
  job.child.kill("SIGINT");
  expect((await job.ended()).status).toBe(130);
  expect(filesIn(join(cwd, "out"))).toEqual(result("old\n"));
  expect(leftovers(cwd)).toEqual([]);
});

signalTest("a signal stops a job whose stdout nobody reads", async () => {
  const cwd = folderWith({ "a.txt": "some line\n".repeat(300_000) });
  const job = started(["sort", "--tmp-dir", "tmp", "a.txt"], cwd);
  await job.logged(/attempt ended name="reduce"/);
  job.child.kill("SIGTERM");
  expect([143, "SIGTERM"]).toContain(await until(() => job.child.exitCode ?? job.child.signalCode));
  expect(leftovers(cwd)).toEqual([]);
});

test("the next run clears what a killed job left, and spares a running one", async () => {
  const cwd = folderWith({ "a.txt": "b\na\n" });
  const [killed, running] = [
    started([...SORT, "a.txt", "-"], cwd),
    started([...SORT.with(-1, "other"), "a.txt", "-"], cwd),
  ];
  await Promise.all([killed.logged(/attempt ended/), running.logged(/attempt ended/)]);
  killed.child.kill("SIGKILL");
  await killed.ended();
  expect(existsSync(join(cwd, "out"))).toBe(false);
  expect(leftovers(cwd)).toHaveLength(4);
  if (!IS_WINDOWS)
    for (const name of readdirSync(join(cwd, "tmp"))) expect(statSync(join(cwd, "tmp", name)).mode & 0o77).toBe(0);

  mapfold([...SORT, "a.txt"], { cwd });
  expect(leftovers(cwd)).toHaveLength(2);
  expect((await running.ended("c\n")).status).toBe(0);
  expect(filesIn(join(cwd, "other"))).toEqual(result("a\nb\nc\n"));
  expect(leftovers(cwd)).toEqual([]);
});

test.each([[[]], [["--overwrite"]]])("of two jobs with one output folder, one wins whole: %j", async (options) => {
  const cwd = folderWith();
  const jobs = [started([...SORT, ...options], cwd), started([...SORT, ...options], cwd)];
  await Promise.all(jobs.map((job) => job.logged(MAPPING)));
  const ends = await Promise.all(jobs.map((job, index) => job.ended(`${index}\n`)));
  const winner = Number(readFileSync(join(cwd, "out/part-r-00000"), "utf8"));
  expect(filesIn(join(cwd, "out"))).toEqual(result(`${winner}\n`));
  expect(ends[winner].status).toBe(0);
  const refused = { status: 2, stderr: expect.stringContaining("exists already") };
  expect(ends[1 - winner]).toMatchObject(options.length > 0 ? { status: 0 } : refused);
  expect(leftovers(cwd)).toEqual([]);
});

// Replacing an output folder takes two renames: the old result moves aside, and then the new one moves in.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { IS_WINDOWS } from "../../src/core/platform/system.ts";
import { CLI, filesIn, folderWith, mapfold } from "../helpers.ts";

const PRELOAD = join(import.meta.dirname, "before-rename.cjs");
const SORT = ["sort", "--tmp-dir", ".", "-o", "out", "a.txt"];
const OLD = { _SUCCESS: "", "part-r-00000": "old\n", "part-r-00001": "older\n" };
const NEW = { _SUCCESS: "", "part-r-00000": "new\n" };
/** On Windows a killed process has only an exit status. */
const KILLED = IS_WINDOWS ? 1 : "SIGKILL";

const leftovers = (cwd: string) => readdirSync(cwd).filter((name) => name.startsWith("."));

/** Sorts into `out`, over the old result unless `isFirst`, with one of the preload's events before each rename. */
function commitWith(events: string[], { isFirst = false } = {}) {
  const old = Object.entries(isFirst ? {} : OLD).map(([name, text]) => [`out/${name}`, text]);
  const cwd = folderWith({ "a.txt": "new\n", ...Object.fromEntries(old) });
  const args = ["--require", PRELOAD, CLI, ...SORT, ...(isFirst ? [] : ["--overwrite"])];
  const env = { ...process.env, BEFORE_RENAME: events.join() };
  const { status, signal, stderr } = spawnSync(process.execPath, args, {
    cwd,
    env,
    encoding: "utf8",
    timeout: 100_000,
  });
  expect(readFileSync(join(cwd, "events"), "utf8")).toBe(`${events.join("\n")}\n`);
  const out = existsSync(join(cwd, "out")) ? filesIn(join(cwd, "out")) : undefined;
  return { cwd, end: signal ?? status, stderr, out };
}

test("kill -9 before the first rename leaves the old result", () => {
  const { end, out } = commitWith(["SIGKILL"]);
  expect([end, out]).toEqual([KILLED, OLD]);
});

test("kill -9 between the renames leaves no output, and the next run clears what is left", () => {
  const { cwd, end, out } = commitWith(["nothing", "SIGKILL"]);
  expect([end, out]).toEqual([KILLED, undefined]);
  const holder = leftovers(cwd).find((name) => existsSync(join(cwd, name, "new")))!;
  expect(filesIn(join(cwd, holder, "new")), "the draft is whole before it moves in").toEqual(NEW);
  mapfold(SORT, { cwd });
  expect([filesIn(join(cwd, "out")), leftovers(cwd)]).toEqual([NEW, []]);
});

test.skipIf(IS_WINDOWS)("a signal that can be caught does not split the renames", () => {
  const { cwd, out } = commitWith(["nothing", "SIGTERM"]);
  expect([out, leftovers(cwd)]).toEqual([NEW, []]);
});

test.each([
  ["first", ["failure"]],
  ["second", ["nothing", "failure"]],
])("if the %s rename fails, the old result is in its place, and the new one is kept and named", (_, events) => {
  const { end, stderr, out } = commitWith(events);
  expect([end, out]).toEqual([1, OLD]);
  const [, kept] = /^mapfold: can't write out: i\/o error\nThe finished result is in (.+)\. Move it to out\.\n$/.exec(
    stderr,
  )!;
  expect(filesIn(kept)).toEqual(NEW);
});

test.each([
  ["", []],
  [", and their folder can't be renamed either", ["failure"]],
])("if the old result can't be put back%s, both are kept and named", (_, more) => {
  const { cwd, end, stderr, out } = commitWith(["nothing", "failure", "failure", ...more]);
  expect([end, out]).toEqual([1, undefined]);
  const [, earlier, latest] = /earlier result is in (.+), and the new one is in (.+)\. Move/.exec(stderr)!;
  mapfold(SORT, { cwd });
  expect([filesIn(earlier), filesIn(latest)]).toEqual([OLD, NEW]);
});

test("a result that another job puts there between the renames is replaced too", () => {
  const { cwd, end, out } = commitWith(["nothing", "rival"]);
  expect([end, out, leftovers(cwd)]).toEqual([0, NEW, []]);
});

test("without --overwrite, a result that another job puts there at the last moment stays", () => {
  const { cwd, end, stderr, out } = commitWith(["rival"], { isFirst: true });
  expect([end, out, leftovers(cwd)]).toEqual([2, { _SUCCESS: "", "part-r-00000": "rival\n" }, []]);
  expect(stderr).toContain("exists already");
});

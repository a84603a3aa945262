// What macOS and Windows do differently, played on this machine by `pretend.cjs`.
import { chmodSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Files, filesIn, folderWith, mapfold, wordsOf } from "../helpers.ts";
import { shell } from "../shell.ts";

const NODE_OPTIONS = `--require "${join(import.meta.dirname, "pretend.cjs")}"`;
const leftovers = (cwd: string) => readdirSync(cwd).filter((name) => name.startsWith("."));

describe("on Windows", () => {
  const OLD = { "a.txt": "new\n", "out/part-r-00000": "old\n" };
  const NEW = { _SUCCESS: "", "part-r-00000": "new\n" };
  const SORT = "sort --tmp-dir . -o out --overwrite a.txt";
  const STREAMING = "streaming --quiet -input a.txt -output out";

  /** The only programs on the PATH are node.exe and python.exe, which is Node too. */
  function run(commandLine: string, files: Files, faults = "", status = 0) {
    const [cwd, bin] = [folderWith(files), folderWith()];
    for (const name of ["node.exe", "python.exe"]) symlinkSync(process.execPath, join(bin, name));
    const env = { NODE_OPTIONS, SYSTEM: "win32", FAULTS: faults, PATH: bin, PATHEXT: ".EXE" };
    return { ...mapfold(wordsOf(commandLine), { cwd, env, status }), cwd, out: () => filesIn(join(cwd, "out")) };
  }

  test("a rename that is refused for a while is waited for", () => {
    const { out, cwd, stderr } = run(SORT, OLD, "scanned");
    expect([out(), leftovers(cwd), stderr]).toEqual([NEW, [], ""]);
  });

  test("a rename that is refused for good loses neither result, not even to a later run", () => {
    const { out, cwd, stderr } = run(SORT, OLD, "locked", 1);
    expect(out()).toEqual({ "part-r-00000": "old\n" });
    mapfold(wordsOf(SORT), { cwd });
    expect(filesIn(/The finished result is in (.+)\. Move it to out\./.exec(stderr)![1])).toEqual(NEW);
  });

  test("a result that another job puts in the way is replaced only with --overwrite", () => {
    const files = { "a.txt": "new\n", "rival/part-r-00000": "rival\n" };
    expect(run(SORT, files, "rival").out()).toEqual(NEW);
    const { out, stderr } = run(SORT.replace("--overwrite", ""), files, "rival", 2);
    expect([out(), stderr]).toEqual([{ "part-r-00000": "rival\n" }, expect.stringContaining("exists already")]);
  });

  test("files that can't be removed fail no job, are reported, and go with the next run", () => {
    const { out, cwd, stderr } = run(SORT, OLD, "in use");
    expect(out()).toEqual(NEW);
    expect(stderr).toMatch(/^(mapfold: can't remove .*; a later run will try again\n){2}$/);
    mapfold(wordsOf(SORT), { cwd });
    expect(leftovers(cwd)).toEqual([]);
  });

  test("files whose inode numbers differ only beyond 2^53 are told apart", () => {
    const files = { a: "1\n", b: "2\n", c: "" };
    expect(run("sort --stats c a b a", files, "large inodes").stdout).toBe("1\n2\n");
  });

  test("a glob ignores case", () => {
    expect(run("sort *.TXT", OLD).stdout).toBe("new\n");
  });

  const PRINT = 'console.log(process.argv.slice(2).join(), require("fs").readFileSync(0, "utf8").trim());';

  test.each([
    ["python map.cjs x", ""],
    ["map.cjs x", "#!/usr/bin/env node\r\n"],
    ["./map.cjs x", "#!/usr/bin/env -S node --no-warnings\n"],
    ["map.cjs x", "#! /usr/local/bin/python3 --no-warnings\n"],
  ])("the mapper %s starts, with the first line %j", (mapper, firstLine) => {
    const { out } = run(`${STREAMING} -mapper '${mapper}'`, { "a.txt": "a\n", "map.cjs": firstLine + PRINT });
    expect(out()["part-00000"]).toBe("x a\t\n");
  });

  test.each([
    ["#!/usr/bin/ruby\n", "ruby is not on the PATH, and the #! line of map asks for it"],
    ["text\n", "Give it a #! line"],
  ])("the script %j is refused before any task runs", (map, message) => {
    expect(run(`${STREAMING} -mapper map`, { "a.txt": "a\n", map }, "", 1).stderr).toContain(message);
  });

  test.each(["", "no links"])("files and folders are shipped without symbolic links: %j", (faults) => {
    const map = '#!/usr/bin/env node\nconsole.log(require("./lib/word.cjs"), process.env.TEMP === process.env.TMPDIR)';
    const files = { "a.txt": "", "src/map.cjs": map, "src/lib/word.cjs": 'module.exports = "shipped"' };
    const { out, cwd } = run(`${STREAMING} -files src/map.cjs,src/lib -mapper map.cjs`, files, faults);
    expect(out()["part-00000"]).toBe("shipped true\t\n");
    expect(readdirSync(join(cwd, "src/lib"))).toEqual(["word.cjs"]);
  });

  test("a command that hangs is ended with its tree, and one that has exited is left alone", () => {
    const taskkill = '#!/bin/sh\necho "$1 $3 $4" >> killed; kill -9 $2';
    const cwd = folderWith({ "a.txt": "", "System32/taskkill.exe": taskkill });
    chmodSync(join(cwd, "System32/taskkill.exe"), 0o755);
    symlinkSync("/bin/sleep", join(cwd, "sleep.exe"));
    const env = { NODE_OPTIONS, SYSTEM: "win32", PATHEXT: ".EXE", SystemRoot: cwd };
    const command = `${STREAMING} -mapper 'sleep 0' -reducer 'sleep 600' --attempts 1 --task-timeout 3s`;
    expect(mapfold(wordsOf(command), { cwd, env, status: 1 }).stderr).toContain("made no progress");
    expect(shell("cat killed", cwd).stdout).toBe("/pid /t /f\n");
  });
});

describe("on macOS", () => {
  const run = (script: string, status = 0) =>
    shell(`export SYSTEM=darwin NODE_OPTIONS='${NODE_OPTIONS}'; mkfifo one two three; ${script}`, folderWith(), status);

  test("named pipes end, also when a writer comes late or writes nothing", () => {
    const writers = "(sleep 1; seq 50000 > one; : > two) & echo last > three &";
    const { stdout } = run(`${writers} mapfold dedupe --keep-order one two <(echo inherited) - < three`);
    expect(stdout).toMatch(/^1\n(\d+\n){49998}50000\ninherited\nlast\n$/);
  });

  test("a job that has read enough of a named pipe lets its writer go", () => {
    expect(run("yes > one & mapfold filter --limit 1 one; wait $!", 141).stdout).toBe("y\n");
  });
});

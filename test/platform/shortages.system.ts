// A system that refuses threads, memory or open files. Each limit rises until the job fits, since Node's own needs vary.
import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { IS_LINUX } from "../../src/core/platform/system.ts";
import { CLI, folderWith } from "../helpers.ts";

/** A limit on threads does not bind root, and counts all of a user's. So the job runs as a user who has no others. */
const UNUSED_UID = 61_234;
const canChangeUser =
  process.getuid?.() === 0 && spawnSync(process.execPath, [CLI, "--version"], { uid: UNUSED_UID }).status === 0;

const GROUP = "group -j 2 --split-size 1K --tmp-dir . a.txt";
const STREAMING = "streaming -j 1 --quiet --tmp-dir . -input a.txt -output out -mapper cat";

/** What mapfold says under each limit that is too low. A run that Node itself ends says nothing that is ours. */
function complaintsUnder(flag: string, first: number, step: number, commandLine: string, uid?: number): string[] {
  const complaints: string[] = [];
  for (let limit = first; limit < first + 40 * step; limit += step) {
    const cwd = folderWith({ "a.txt": "line\n".repeat(1000) });
    chmodSync(cwd, 0o777);
    const args = ["-c", `ulimit ${flag} ${limit}; exec "$0" "$1" ${commandLine}`, process.execPath, CLI];
    const { status, stderr } = spawnSync("bash", args, {
      cwd,
      uid,
      encoding: "utf8",
      timeout: 30_000,
      killSignal: "SIGKILL",
    });
    if (status === 0) return complaints;
    if (status !== 1 || !stderr.startsWith("mapfold:")) continue;
    complaints.push(stderr.replace("Streaming Command Failed!\n", ""));
    if (flag !== "-n") expect(readdirSync(cwd)).toEqual(["a.txt"]);
  }
  throw new Error(`the job never fits under ulimit ${flag}`);
}

function expectOneLineEach(complaints: string[], flag: string): void {
  expect(complaints).not.toEqual([]);
  for (const complaint of complaints)
    expect(complaint).toMatch(new RegExp(`^mapfold: .*ulimit ${flag}.*\n(Make room.*\n|Name another.*\n)?$`));
}

test.each([GROUP, STREAMING])("too few open files for %s", (commandLine) => {
  expectOneLineEach(complaintsUnder("-n", 20, 1, commandLine), "-n");
});

test.runIf(canChangeUser).each([GROUP, STREAMING])("too few threads for %s", (commandLine) => {
  expectOneLineEach(complaintsUnder("-u", 7, 1, commandLine, UNUSED_UID), "-u");
});

test.runIf(IS_LINUX)("too little address space", () => {
  const GIB_IN_KIB = 2 ** 20;
  expectOneLineEach(complaintsUnder("-v", 2 * GIB_IN_KIB, GIB_IN_KIB, `${GROUP} --memory 8G`), "-v");
});

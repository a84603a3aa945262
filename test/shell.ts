// For system tests, which need pipes, limits or a terminal.
import { spawnSync } from "node:child_process";
import { expect } from "vitest";
import { CLI } from "./helpers.ts";

const ENV = { ...process.env, NODE: process.execPath, CLI, SHELL: "/bin/sh" };
const PRELUDE = 'set -o pipefail; mapfold() { "$NODE" "$CLI" "$@"; }; export -f mapfold;';

/** Whether this machine can run the script. */
export function works(script: string): boolean {
  return spawnSync("bash", ["-c", script]).status === 0;
}

/** Runs bash with `mapfold` defined. If the exit status is another, the failure shows the script and both streams. */
export function shell(script: string, cwd: string, status = 0) {
  const options = { cwd, env: ENV, encoding: "utf8", input: "", timeout: 100_000, maxBuffer: 2 ** 28 } as const;
  const { stdout, stderr, ...result } = spawnSync("bash", ["-c", PRELUDE + script], options);
  expect(result.status, `${script}\nstdout: ${stdout.slice(0, 2000)}\nstderr: ${stderr}`).toBe(status);
  return { stdout, stderr };
}

export const HAS_TERMINAL = works("script -qec true /dev/null");

/** What a terminal gets from the command, both streams together. */
export function onTerminal(args: string, cwd: string, status = 0): string {
  return shell(`script -qec '"$NODE" "$CLI" ${args}' /dev/null`, cwd, status).stdout.replaceAll("\r\n", "\n");
}

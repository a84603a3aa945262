import { spawnSync } from "node:child_process";
import {
  closeSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const CLI = join(ROOT, "dist/cli.cjs");

/** Contents by path. */
export type Files = Record<string, string | Uint8Array>;

/** A folder with these files, removed when the test ends. */
export function folderWith(files: Files = {}): string {
  // Messages have the real path, and on macOS the temporary folder is behind a link.
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "mapfold-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** The files of a folder, by name, as text. */
export function filesIn(folder: string): Record<string, string> {
  return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

interface Invocation {
  cwd?: string;
  input?: string | Uint8Array;
  /** A file in `cwd` to open as stdin, in place of a pipe with `input`. */
  stdinFile?: string;
  env?: Record<string, string>;
  /** The exit status that it must have. */
  status?: number;
}

/** Runs the built command. If the exit status is another, the failure shows the command and both streams. */
export function mapfold(args: string[], { cwd = ROOT, input = "", stdinFile, env, status = 0 }: Invocation = {}) {
  const file = stdinFile === undefined ? undefined : openSync(join(cwd, stdinFile), "r");
  const result = spawnSync(process.execPath, [CLI, ...args], {
    cwd,
    ...(file === undefined ? { input } : { stdio: [file, "pipe", "pipe"] }),
    env: { ...process.env, ...env },
    maxBuffer: 2 ** 28,
    timeout: 100_000,
  });
  if (file !== undefined) closeSync(file);
  const [stdout, stderr] = [String(result.stdout), String(result.stderr)];
  expect(result.status, `mapfold ${args.join(" ")}\nstdout: ${stdout.slice(0, 2000)}\nstderr: ${stderr}`).toBe(status);
  return { stdout, stderr, bytes: result.stdout };
}

/** Cuts at spaces outside of single or double quotes, and drops the quotes. No other character is special. */
export function wordsOf(commandLine: string): string[] {
  const words = commandLine.match(/(?:'[^']*'|"[^"]*"|\S)+/g) ?? [];
  return words.map((word) => word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"));
}

/**
 * Runs `mapfold` in a new folder with these files, and checks its exit status. It starts one process and no shell.
 *
 *     expect(cli("group --by k --where 'n > 1' a.csv", { "a.csv": "k,n\nx,2\n" }).stdout).toBe("x\t1\n");
 *     expect(cli("sort --top", {}, { status: 2 }).stderr).toContain("--top");
 */
export function cli(commandLine: string, files: Files = {}, invocation: Omit<Invocation, "cwd"> = {}) {
  const cwd = folderWith(files);
  const read = (path: string) => readFileSync(join(cwd, path), "utf8");
  return { ...mapfold(wordsOf(commandLine), { ...invocation, cwd }), cwd, read };
}

// Finding, starting and ending other programs.
import type { ChildProcess, SpawnOptions } from "node:child_process";
import { accessSync, constants, existsSync, statSync } from "node:fs";
import { basename, delimiter, join, posix, resolve } from "node:path";
import { UsageError } from "../errors.ts";
import { readFully, withFile } from "../files.ts";
import { IS_WINDOWS, library } from "./system.ts";

/** As much of a `#!` line as Linux reads. */
const SHEBANG_BYTES = 256;
const DEFAULT_SEARCH_PATH = "/usr/bin:/bin";

/** With them, what a child has started can still be reached after the child has ended. */
export const HAS_PROCESS_GROUPS = !IS_WINDOWS;

/** How to run a file: by itself, or as an argument of its interpreter. */
export interface Launch {
  /** An absolute path. */
  program: string;
  args: string[];
}

function isFile(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The interpreter and its arguments, from a script's `#!` line. */
function shebangOf(path: string): string[] | undefined {
  if (!isFile(path, constants.R_OK)) return undefined;
  const head = Buffer.alloc(SHEBANG_BYTES);
  const length = withFile(path, "r", (fd) => readFully(fd, head, 0));
  return (
    /^#![ \t]*(?:\S*\/env[ \t]+(?:-S[ \t]*)?)?(.+)/.exec(head.toString("utf8", 0, length))?.[1].match(/\S+/g) ??
    undefined
  );
}

/** The names of variables ignore case on Windows, but not in a worker's copy of them. */
function variable(name: string): string | undefined {
  const key = IS_WINDOWS ? Object.keys(process.env).find((each) => each.toUpperCase() === name) : name;
  return key && process.env[key];
}

export function ownSearchPath(): string {
  return variable("PATH") ?? DEFAULT_SEARCH_PATH;
}

/** The paths that a program's name may stand for, along a search path. */
export function alongPath(name: string, searchPath: string): string[] {
  if (basename(name) !== name) return [resolve(name)];
  const unquoted = (folder: string) => (IS_WINDOWS ? folder.replaceAll('"', "") : folder);
  return searchPath.split(delimiter).map((folder) => resolve(unquoted(folder), name));
}

/** Windows knows a program by an ending in PATHEXT, which its name may leave out, and knows no `#!`. */
function windowsFile(paths: string[]): string | undefined {
  for (const path of paths) {
    const file = library("which").sync(path, { nothrow: true }) ?? (shebangOf(path) && path);
    if (file) return file;
  }
  // Programs from the Microsoft Store, Python among them, are aliases that `which` can't examine.
  return paths.map((path) => path.replace(/(\.exe)?$/i, ".exe")).find((path) => existsSync(path));
}

function windowsLaunch(file: string, searchPath: string): Launch {
  const [named, ...args] = shebangOf(file) ?? [];
  if (!named) return { program: file, args: [] };
  const name = posix.basename(named);
  // Python's installer for Windows makes no python3.
  const names = name === "python3" ? [name, "python"] : [name];
  const program = windowsFile(names.flatMap((each) => alongPath(each, searchPath)));
  if (!program) throw new UsageError(`${name} is not on the PATH, and the #! line of ${basename(file)} asks for it`);
  return { program, args: [...args, file] };
}

/** Takes the first of these absolute paths that can be run. `searchPath` is for a script's interpreter. */
export function findProgram(paths: string[], searchPath: string): Launch | undefined {
  const file = IS_WINDOWS ? windowsFile(paths) : paths.find((path) => isFile(path, constants.X_OK));
  if (!file) return undefined;
  return IS_WINDOWS ? windowsLaunch(file, searchPath) : { program: file, args: [] };
}

/** Looks along this process's PATH, unless the name is a path. */
export function findOnPath(name: string): Launch | undefined {
  return findProgram(alongPath(name, ownSearchPath()), ownSearchPath());
}

export const NOT_EXECUTABLE_ADVICE = IS_WINDOWS
  ? "Give it a #! line, or put its interpreter before it."
  : "Run chmod +x on it, or ship it with -file.";

/**
 * Starts a program as the leader of a process group, where there are any, so that no signal from the terminal reaches
 * it. A batch file needs cmd.exe, for which cross-spawn quotes the arguments.
 */
export function startProgram(program: string, args: string[], options: SpawnOptions = {}): ChildProcess {
  const { spawn } = library(IS_WINDOWS && !/\.exe$/i.test(program) ? "cross-spawn" : "node:child_process");
  return spawn(program, args, { ...options, detached: HAS_PROCESS_GROUPS });
}

/**
 * Signals what `startProgram` started, and all that this has started. Without process groups the program must still be
 * running, since its number may be another's by now, and every signal kills.
 */
export function signalProgram(pid: number, signal: NodeJS.Signals): void {
  try {
    if (HAS_PROCESS_GROUPS) return void process.kill(-pid, signal);
    const taskkill = join(variable("SYSTEMROOT") ?? "C:/Windows", "System32/taskkill.exe");
    const { status } = library("node:child_process").spawnSync(taskkill, ["/pid", String(pid), "/t", "/f"]);
    if (status !== 0) process.kill(pid, "SIGKILL");
  } catch {
    // All its processes have ended.
  }
}

/** Ends this process as that signal would have. Windows can receive SIGHUP, but not send it. */
export function endBySignal(signal: NodeJS.Signals): void {
  process.kill(process.pid, IS_WINDOWS ? "SIGKILL" : signal);
}

/** The variables that tell a program where its temporary files go. */
export function temporaryFolderVariables(folder: string): Record<string, string> {
  return { TMPDIR: folder, ...(IS_WINDOWS && { TEMP: folder, TMP: folder }) };
}

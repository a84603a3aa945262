// All that differs between Linux, macOS and Windows is in this folder. No other code asks which system it runs on.
import { createRequire } from "node:module";

export const IS_LINUX = process.platform === "linux";
export const IS_MACOS = process.platform === "darwin";
export const IS_WINDOWS = process.platform === "win32";

/** The parts that are used here of modules that most jobs don't need. */
interface Libraries {
  "node:child_process": typeof import("node:child_process");
  "node:net": typeof import("node:net");
  "cross-spawn": Pick<typeof import("node:child_process"), "spawn">;
  "graceful-fs": Pick<typeof import("node:fs"), "rename">;
  which: { sync(path: string, options: { nothrow: true }): string | null };
}

/** Loads a module at its first use, since each would add to the start-up of every thread. */
export function library<Name extends keyof Libraries>(name: Name): Libraries[Name] {
  return createRequire(import.meta.url)(name);
}

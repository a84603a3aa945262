// Finds the programs that a job's commands name, and ships the files that they need.
import { chmodSync, constants, copyFileSync, existsSync, mkdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { explained, InputError, UsageError } from "../../core/errors.ts";
import { linkOrCopy } from "../../core/platform/file-system.ts";
import { alongPath, findProgram, NOT_EXECUTABLE_ADVICE } from "../../core/platform/processes.ts";
import { readablePath } from "./names.ts";
import type { Command } from "./spec.ts";
import { FILE_NOT_FOUND, SubmitError } from "./submit-error.ts";

const JAVA_CLASS = /^([a-z_]\w*\.)+[A-Z][\w$]*$/;

/** The absolute paths of the shipped files, by the names that tasks see. */
export type Shipment = Map<string, string>;

/** Each entry is a path or URI, perhaps with `#name`. */
export async function listShipment(files: string[], cacheFiles: string[]): Promise<Shipment> {
  const shipment: Shipment = new Map();
  for (const entry of [...files, ...cacheFiles]) {
    const [, source, alias] = /^(.*?)(?:#([^#/\\]+))?$/s.exec(entry)!;
    const path = resolve(await readablePath(source));
    const name = alias ?? basename(path);
    if (!source || !existsSync(path))
      throw new SubmitError(files.includes(entry) ? 1 : FILE_NOT_FOUND, `the file to ship "${source}" does not exist`);
    if ((shipment.get(name) ?? path) !== path)
      throw new UsageError(`two shipped files are named ${name}\nRename one with PATH#NAME.`);
    shipment.set(name, path);
  }
  return shipment;
}

/** Files are copied, so that they can be made executable without touching the user's own. Folders are linked. */
export function ship(shipment: Shipment, folder: string): void {
  mkdirSync(folder);
  for (const [name, path] of shipment) {
    explained(InputError, `can't ship ${path}`, () => {
      if (!statSync(path).isFile()) return linkOrCopy(path, join(folder, name));
      copyFileSync(path, join(folder, name), constants.COPYFILE_FICLONE);
      chmodSync(join(folder, name), 0o700);
    });
  }
}

/** As on Hadoop: words end at spaces and at every quote, and there are no escapes. */
function wordsOf(text: string): string[] {
  return [...text.matchAll(/"([^"]*)"?|'([^']*)'?|[^ "']+/g)]
    .map(([word, double, single]) => double ?? single ?? word)
    .filter(Boolean);
}

export interface ProgramPlaces {
  shipment: Shipment;
  /** Where `ship` has put the files. */
  shipped: string | undefined;
  searchPath: string;
}

/** Looks among the shipped files, then in the current folder, then along the search path. */
export function findCommand(
  role: Command["role"],
  text: string,
  { shipment, shipped, searchPath }: ProgramPlaces,
): Pick<Command, "role" | "text" | "program" | "args"> {
  const [name, ...args] = wordsOf(text);
  if (name === undefined) throw new UsageError(`-${role} needs a command`);
  const shippedAs = [...shipment].find(([, path]) => path === resolve(name))?.[0];
  const candidates = [
    ...(shipped ? [name, shippedAs ?? name].map((each) => resolve(shipped, each)) : []),
    resolve(name),
    ...alongPath(name, searchPath),
  ];
  const found = findProgram(candidates, searchPath);
  if (found) return { role, text, program: found.program, args: [...found.args, ...args] };
  if (existsSync(name)) throw new UsageError(`the ${role} ${name} is not executable\n${NOT_EXECUTABLE_ADVICE}`);
  if (JAVA_CLASS.test(name))
    throw new UsageError(
      `the ${role} ${name} is a Java class, which can't run here\nName a command. Of Hadoop's classes, only IdentityMapper and IdentityReducer work.`,
    );
  throw new UsageError(`the ${role} ${name} is not among the shipped files, in this folder or on the PATH`);
}

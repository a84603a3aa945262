// The files that a job's key rests on: those that its tasks read besides the input, and those of its code.
import { statSync } from "node:fs";
import { basename, sep } from "node:path";
import { filesAt } from "../../core/code-files.ts";
import { errorCode } from "../../core/errors.ts";
import { systemPath } from "../../core/file-names.ts";
import type { JobContents, ProgramFiles } from "../task/step.ts";
import type { Digests } from "./digests.ts";
import { currentStamp } from "./examiner.ts";

/** The job's start is known only to the millisecond. */
const ROUNDING_MS = 2;

export interface JobFiles {
  /** What stands for each of the program's files, by its path, which may differ from run to run. */
  standIns: Map<string, string>;
  /** Of the job's own files and its packages, with their paths. */
  digest: string;
  /** As in `JobContents`. */
  code: string;
  /** Whether they are still as they were. Packages are not looked at again, since they are many and loaded by now. */
  areCurrent(): boolean;
}

export interface JobOrigin {
  contents: JobContents | undefined;
  /** When the job began, by the wall clock. */
  startedMs: number;
  scratch: string;
}

function stampsOf(paths: string[]): string | undefined {
  try {
    return paths.map(currentStamp).join();
  } catch {
    return undefined;
  }
}

async function examine(files: ProgramFiles, { contents, scratch, startedMs }: JobOrigin, digests: Digests) {
  const listed = (paths: string[] = []) => paths.flatMap((path) => filesAt(path));
  const [own, inPackages] = [listed(contents?.files), listed(contents?.packages)];
  const watched = [...Object.values(files).filter((path) => !path.startsWith(scratch + sep)), ...own];
  const stamps = stampsOf(watched);

  const standIns = new Map<string, string>();
  for (const path of Object.values(files)) standIns.set(path, `${basename(path)} ${await digests.ofFile(path)}`);
  const summary: string[] = [];
  for (const path of [...own, ...inPackages]) summary.push(path, await digests.ofFile(path));
  // The job was loaded before these digests were taken, so they describe it only if no file has changed since.
  const changed = [...watched, ...inPackages].find(
    (path) => statSync(systemPath(path)).ctimeMs > startedMs + ROUNDING_MS,
  );
  if (changed) return `${changed} has changed since the job began`;
  return {
    standIns,
    digest: digests.of(Buffer.from(summary.join("\0"))),
    code: contents?.code ?? "",
    areCurrent: () => stampsOf(watched) === stamps,
  };
}

/** Returns a reason instead if there is no telling what the job is made of. */
export async function examineJobFiles(
  files: ProgramFiles,
  origin: JobOrigin,
  digests: Digests,
): Promise<JobFiles | string> {
  if (origin.contents?.hasUnnamedCode)
    return "the job works out the name of a module as it runs, so a change of its code could go unnoticed";
  return examine(files, origin, digests).catch((error) => {
    if (errorCode(error) === undefined) throw error;
    return `the job's files can't all be read: ${error.message}`;
  });
}

// The files that options write beside the result. None may take the place of an input, the output or another.
import { fstatSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { explained, OutputError, UsageError } from "../../core/errors.ts";
import { isWithin } from "../../core/paths.ts";
import { identityOf } from "../../core/platform/file-system.ts";
import type { IdentitySet } from "../../input/identity-set.ts";
import { checkSideFile, descriptorOf, writeSideFile } from "../../output/side-file.ts";
import type { PlannedJob } from "../task/step.ts";
import type { Settings } from "./settings.ts";

/** Tells whether a path leads to anything that the job reads, by whatever name. */
export function inputTest(inputIdentities: IdentitySet, job: PlannedJob): (path: string) => boolean {
  const identityAt = (path: string) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && identityOf(path, stats);
  };
  const identities = new Set((job.protectedFiles ?? []).map(identityAt));
  if (inputIdentities.has("-")) identities.add(identityOf("-", fstatSync(0, { bigint: true })));
  return (path) => {
    const identity = identityAt(path);
    return identity !== undefined && (identities.has(identity) || inputIdentities.has(identity));
  };
}

export function checkSideFiles(
  { stats, rejects, report, output, to }: Settings,
  isInput: (path: string) => boolean,
): void {
  const taken = new Set(to === undefined ? [] : [resolve(to)]);
  for (const [option, path] of [
    ["--stats", stats],
    ["--rejects", rejects],
    ["--report", report],
  ] as const) {
    if (path === undefined) continue;
    if (output !== undefined && isWithin(path, output)) {
      throw new UsageError(`${option} can't be in the output folder, which holds only the result`);
    }
    checkSideFile(option, path, isInput);
    if (dirname(path) === "/dev" || descriptorOf(path) !== undefined) continue;
    if (taken.has(resolve(path))) throw new UsageError(`${option} names the same file as another option`);
    taken.add(resolve(path));
  }
}

export function startRejects({ rejects }: Settings): void {
  if (rejects) explained(OutputError, `can't write ${rejects}`, () => writeSideFile(rejects, ""));
}

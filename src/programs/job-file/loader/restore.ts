// A copy of a job travels as plain files. Links and the right to run a file are listed, and put back on arrival.
import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { errorCode } from "../../../core/errors.ts";

const RUNNABLE_MODE = 0o755;

/** The paths are relative to the root of the copy. */
export interface Unpacking {
  links: [path: string, target: string][];
  programs: string[];
}

/** Every task does this, some at the same time. */
export function restoreCopy(root: string, { links, programs }: Unpacking): void {
  for (const path of programs) chmodSync(join(root, path), RUNNABLE_MODE);
  for (const [path, target] of links) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    try {
      symlinkSync(join(root, target), join(root, path));
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
    }
  }
}

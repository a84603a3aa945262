// Temporary folders whose names say which process made them, so that a later run can clear what a killed one left.
import {
  existsSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { crc32 } from "node:zlib";
import { errorCode, explained, OutputError } from "../core/errors.ts";
import { makeFolders, removeFolder } from "../core/platform/file-system.ts";

const PID_NAMESPACE = "/proc/self/ns/pid";
/** Process numbers mean something only on one machine, and there only in one container. */
const REALM = crc32(hostname() + (existsSync(PID_NAMESPACE) ? readlinkSync(PID_NAMESPACE) : "")).toString(36);
const OWNED_NAME = new RegExp(`^\\.mapfold-${REALM}-(\\d+)-\\w{6}$`);
/** A folder that holds a file of this name is never cleared. */
const KEEP_MARK = "KEEP";

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // A killed process that nobody has waited for still answers.
    return !existsSync(`/proc/${pid}/stat`) || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch (error) {
    return errorCode(error) !== "ESRCH";
  }
}

function clearLeftovers(parent: string): void {
  for (const name of readdirSync(parent)) {
    const pid = OWNED_NAME.exec(name)?.[1];
    const path = join(parent, name);
    if (!pid || isRunning(Number(pid)) || existsSync(join(path, KEEP_MARK))) continue;
    if (lstatSync(path).uid === (process.getuid?.() ?? 0)) removeFolder(path);
  }
}

/**
 * Takes an owned folder out of the reach of later runs, and returns its path. The disk is failing when this is needed,
 * so there are two ways. It returns nothing if neither works.
 */
export function disown(folder: string): string | undefined {
  const kept = join(dirname(folder), basename(folder).replace(REALM, "kept"));
  try {
    renameSync(folder, kept);
    return kept;
  } catch {
    try {
      writeFileSync(join(folder, KEEP_MARK), "");
      return folder;
    } catch {
      return undefined;
    }
  }
}

/** Makes a folder that only this user can enter. Its name starts with a dot, so no job takes it for input. */
export function makeOwnedFolder(parent: string): string {
  try {
    clearLeftovers(parent);
  } catch {
    // Another run may be clearing them just now, and they are no reason to fail this one.
  }
  return mkdtempSync(join(parent, `.mapfold-${REALM}-${process.pid}-`));
}

export function makeScratch(tmpDir: string): string {
  const make = () => {
    makeFolders(tmpDir);
    return makeOwnedFolder(resolve(tmpDir));
  };
  return explained(OutputError, `can't make a scratch folder in ${tmpDir}`, make, "\nName another with --tmp-dir.");
}

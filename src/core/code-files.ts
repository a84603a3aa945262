// Lists the files of a job's folders and packages, which are shipped to a cluster and are part of a cache's key.
import { readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";

/** Installed packages, which are listed apart; Git's data; and mapfold's own scratch and cache folders. */
const LEFT_OUT = /^(node_modules$|\.git$|\.mapfold-)/;

/** Nothing for a path that leads nowhere, for whatever reason, since any string in a job may be tried as one. */
export function statusOf(path: string) {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The file itself, or all that lie below the folder, in order. A link to one of the folders `above` is not followed. */
export function filesAt(path: string, above: string[] = []): string[] {
  const status = statusOf(path);
  if (!status?.isDirectory()) return status?.isFile() ? [path] : [];
  const real = realpathSync(path);
  if (above.includes(real)) return [];
  return readdirSync(path)
    .filter((name) => !LEFT_OUT.test(name))
    .sort()
    .flatMap((name) => filesAt(join(path, name), [...above, real]));
}

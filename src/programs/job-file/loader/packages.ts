// Finds the installed packages that a job needs: those that it imports, and those that they declare or import.
import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { statusOf } from "../../../core/code-files.ts";
import { foldersAbove, isPathLike, isScript, manifestIn, needsNoFile, resolveSpecifier } from "./resolve.ts";

/** It may match in a comment too, which at worst adds a package. Parsing every package would take much longer. */
const REQUEST = /\b(?:(require)(?:\.resolve)?\s*\(|import\s*\(?|from)\s*["']([^"'\n]+)["']/g;
const PACKAGE_NAME = /^(?:@[^/]+\/)?[^/#]+/;

export interface Packages {
  /** Real paths. A package's own node_modules is no part of it. */
  folders: string[];
  /** Where Node finds a package through a symbolic link, and its real path. */
  links: Map<string, string>;
}

/** The folder of the installed package that has this file. */
export function packageOf(path: string): string | undefined {
  return /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(path)?.[0];
}

/** `entries` are the files of packages that the job loads. */
export function packagesBehind(entries: string[]): Packages {
  const folders = new Set<string>();
  const links = new Map<string, string>();
  const addByName = (name: string | undefined, importer: string) => {
    // A package's mapfold is the running one wherever it has no other.
    if (!name || name === "mapfold") return;
    const found = [...foldersAbove(importer)].map((folder) => join(folder, "node_modules", name)).find(statusOf);
    if (!found) return;
    const folder = realpathSync(found);
    folders.add(folder);
    if (folder !== found) links.set(found, folder);
  };

  // A package may import another that it does not declare.
  const files = new Set(entries);
  for (const file of files) {
    folders.add(packageOf(file)!);
    if (!isScript(file)) continue;
    for (const [, isRequire, specifier] of readFileSync(file, "utf8").matchAll(REQUEST)) {
      if (needsNoFile(specifier) || specifier === "mapfold") continue;
      const target = resolveSpecifier(specifier, file, isRequire ? "require" : "import");
      if (target && packageOf(target)) files.add(target);
      if (target && !isPathLike(specifier)) addByName(PACKAGE_NAME.exec(specifier)?.[0], file);
    }
  }
  for (const folder of folders) {
    const { dependencies, optionalDependencies, peerDependencies } = manifestIn(folder);
    for (const name of Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies }))
      addByName(name, join(folder, "package.json"));
  }
  return { folders: [...folders].sort(), links };
}

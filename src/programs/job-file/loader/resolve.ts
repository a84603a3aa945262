// Finds the file that a specifier stands for, by Node's rules and TypeScript's.
import { readFileSync, realpathSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { ResolverFactory } from "rolldown/experimental";
import { statusOf } from "../../../core/code-files.ts";
import { builtFile } from "../../../core/paths.ts";
import { LIBRARY } from "./layout.ts";
import { resolverTools } from "./tools.ts";

export type RequestKind = "import" | "require";

const EXTENSIONS = [".ts", ".tsx", ".jsx", ".js", ".json", ".node", ".mts", ".mjs", ".cts", ".cjs"];
/** The compiler imports these for syntax that Node lacks, such as decorators. */
const COMPILER_HELPERS = "@oxc-project/runtime/";

export const isTypeScript = (path: string) => /\.([cm]?ts|tsx)$/.test(path);
export const isScript = (path: string) => /\.([cm]?[jt]s|[jt]sx)$/.test(path);
export const isInPackage = (path: string) => /[\\/]node_modules[\\/]/.test(path);

/** Node loads it as it is written. */
export const needsNoFile = (specifier: string) => isBuiltin(specifier) || specifier.startsWith("data:");

/** The package.json in this folder, or an empty one. */
export function manifestIn(folder: string): Record<string, any> {
  try {
    return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  } catch {
    return {};
  }
}

export function* foldersAbove(path: string): Generator<string> {
  for (; dirname(path) !== path; path = dirname(path)) yield dirname(path);
}

/** Whether its name or its package.json says that it is an ES module. */
export function isDeclaredModule(path: string): boolean {
  if (/\.[cm][jt]s$/.test(path)) return /\.m[jt]s$/.test(path);
  for (const folder of foldersAbove(path)) {
    if (folder.endsWith("node_modules")) break;
    if (statusOf(join(folder, "package.json"))) return manifestIn(folder).type === "module";
  }
  return false;
}

export const isPathLike = (specifier: string) => /^(\.\.?([\\/]|$)|file:)/.test(specifier) || isAbsolute(specifier);

function pathsOfUrl(specifier: string, importer: string): string[] {
  try {
    return [fileURLToPath(new URL(specifier, pathToFileURL(importer)))];
  } catch {
    return [];
  }
}

/** What a path may stand for, the likeliest first. */
function* candidatesFor(path: string, importer: string, isFolder: boolean): Generator<string> {
  const withExtensions = (stem: string) => ["", ...EXTENSIONS].map((extension) => stem + extension);
  // TypeScript names a source by the file that it would be compiled to.
  const sources = /\.[cm]?js$|\.jsx$/.test(path) ? ["ts", "tsx"].map((end) => path.replace(/jsx?$/, end)) : [];
  yield* isTypeScript(importer) ? [...sources, path] : [path, ...sources];
  if (!isFolder) yield* withExtensions(path);
  const { main } = manifestIn(path);
  if (typeof main === "string") yield* withExtensions(join(path, main));
  yield* withExtensions(join(path, "index"));
}

/** The file that a path or a file URL names, with or without its extension. */
export function findFile(specifier: string, importer: string): string | undefined {
  const paths = specifier.startsWith("file:") ? [] : [resolve(dirname(importer), specifier)];
  if (/^file:|[?#%]/.test(specifier)) paths.push(...pathsOfUrl(specifier, importer));
  for (const path of paths) {
    for (const candidate of candidatesFor(path, importer, /[\\/]$/.test(specifier)))
      if (statusOf(candidate)?.isFile()) return realpathSync(candidate);
  }
  return undefined;
}

const resolvers: Partial<Record<RequestKind, ResolverFactory>> = {};

/** Packages, the `imports` of a package.json, and the `paths` of a tsconfig.json. */
function findByName(specifier: string, importer: string, kind: RequestKind): string | undefined {
  resolvers[kind] ??= new (resolverTools().ResolverFactory)({
    tsconfig: "auto",
    conditionNames: ["node", "module-sync", kind],
    extensions: [".js", ...EXTENSIONS],
    extensionAlias: { ".js": [".js", ".ts", ".tsx"], ".mjs": [".mjs", ".mts"], ".cjs": [".cjs", ".cts"] },
  });
  return resolvers[kind].resolveFileSync(importer, specifier).path;
}

/** The real path of the file, if there is one. `mapfold` is always the running copy. */
export function resolveSpecifier(specifier: string, importer: string, kind: RequestKind): string | undefined {
  if (specifier === "mapfold") return builtFile(LIBRARY);
  if (isPathLike(specifier)) return findFile(specifier, importer);
  return findByName(specifier, specifier.startsWith(COMPILER_HELPERS) ? builtFile(LIBRARY) : importer, kind);
}

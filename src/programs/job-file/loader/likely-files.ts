// The files that a job may open by itself. The cache must notice a change to one, so a file too many is the lesser evil.
import { dirname, join, resolve } from "node:path";
import type { AnyNode } from "acorn";
import { isPathJoin, requestsOf, textOf } from "./requests.ts";
import { statusOf } from "./resolve.ts";
import type { Source } from "./source.ts";

const FILE_SYSTEM = /^(node:)?fs(\/promises)?$/;

export function importsFileSystem(source: Source): boolean {
  return [...source.imports, ...requestsOf(source).named].some(({ specifier }) => FILE_SYSTEM.test(specifier));
}

/** A fixed text, or the fixed parts of a call such as `join(folder, "lists", "stop.txt")`. */
function pathsAt(node: AnyNode): string[] {
  if (isPathJoin(node)) return [join(...node.arguments.flatMap((part) => textOf(part) ?? []))];
  return [textOf(node) ?? []].flat();
}

/** Those that a source's text or one of the `params` names, from the working folder or from that source's. */
export function likelyFiles(sources: Source[], params: string[]): string[] {
  const paths = sources.flatMap(({ path, nodes }) =>
    [...nodes.flatMap(pathsAt), ...params].flatMap((name) => [resolve(name), resolve(dirname(path), name)]),
  );
  return [...new Set(paths)].filter((path) => statusOf(path)?.isFile());
}

// The files that a job may open by itself. One that is missed gives a stale result, and one too many only costs time.
import { dirname, join, resolve } from "node:path";
import type { AnyNode } from "acorn";
import { statusOf } from "../../../core/code-files.ts";
import { calledName, isPathJoin, requestsOf, textOf } from "./requests.ts";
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

/** A file that is only tested for is taken to be a signal, such as to pause. It must not cost a killed job its work. */
function pathsIn(nodes: AnyNode[]): string[] {
  const tested = new Set<AnyNode>(
    nodes.flatMap((node) =>
      node.type === "CallExpression" && calledName(node.callee) === "existsSync" ? node.arguments : [],
    ),
  );
  return nodes.filter((node) => !tested.has(node)).flatMap(pathsAt);
}

/** Those that a source's text or one of the `params` names, from the working folder or from that source's. */
export function likelyFiles(sources: Source[], params: string[]): string[] {
  const paths = sources.flatMap(({ path, nodes }) =>
    [...pathsIn(nodes), ...params].flatMap((name) => [resolve(name), resolve(dirname(path), name)]),
  );
  return [...new Set(paths)].filter((path) => statusOf(path)?.isFile());
}

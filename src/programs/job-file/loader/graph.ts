// A job's own sources, each parsed once, and what can be told of the files that they import.
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import type { AnyNode } from "acorn";
import { builtFile } from "../../../core/paths.ts";
import { memberName } from "../../../query/syntax.ts";
import { LIBRARY } from "./layout.ts";
import { textOf } from "./requests.ts";
import { isDeclaredModule, isInPackage, isScript, needsNoFile, resolveSpecifier } from "./resolve.ts";
import { parseSource, type Source, type StaticImport } from "./source.ts";

/** The job's own code, and TypeScript anywhere, since Node can't run that. */
export function isCompiled(path: string): boolean {
  return path !== builtFile(LIBRARY) && isScript(path) && (!isInPackage(path) || !/\.[cm]?js$/.test(path));
}

/** The real path of what a statement imports. Nothing for one of Node's modules. */
export function targetOf({ specifier }: StaticImport, importer: string): string | undefined {
  if (needsNoFile(specifier)) return undefined;
  const target = resolveSpecifier(specifier, importer, "import");
  if (!target) throw new Error(`${relative(".", importer)} imports "${specifier}", which can't be found`);
  return target;
}

const isExports = (node: AnyNode) => (node.type === "Identifier" ? node.name : memberName(node)) === "exports";

/** The names in `exports.a = …` and `module.exports = { a: … }`. */
function namesAssignedBy(node: AnyNode): (string | undefined)[] {
  if (node.type !== "AssignmentExpression") return [];
  const { left, right } = node;
  if (left.type === "MemberExpression" && isExports(left.object)) return [memberName(left)];
  if (!isExports(left) || right.type !== "ObjectExpression") return [];
  return right.properties.map((part) => {
    if (part.type !== "Property" || part.computed) return undefined;
    return part.key.type === "Identifier" ? part.key.name : textOf(part.key);
  });
}

export class SourceGraph {
  readonly sources = new Map<string, Source>();

  /** With `text`, the file need not exist. */
  sourceOf(path: string, text?: string): Source {
    if (!this.sources.has(path)) this.sources.set(path, parseSource(path, text ?? readFileSync(path, "utf8")));
    return this.sources.get(path)!;
  }

  /** Whether it is sure to be an ES module. */
  isModule(path: string): boolean {
    if (isCompiled(path)) return this.sourceOf(path).format === "module";
    return path === builtFile(LIBRARY) || (isScript(path) && isDeclaredModule(path));
  }

  /** Whether the job's own code is known to export this name. */
  exportsName(path: string | undefined, name: string, seen = new Set<string>()): boolean {
    if (!path || !isCompiled(path) || seen.has(path)) return false;
    const { exportedNames, imports } = this.sourceOf(path);
    const passesOn = (statement: StaticImport) =>
      statement.keyword === "export *" && this.exportsName(targetOf(statement, path), name, seen.add(path));
    return exportedNames.has(name) || imports.some(passesOn);
  }

  /** What an `export *` of the job's own CommonJS passes on, besides the few names that Node finds in its text. */
  starNamesOf(path: string): string[] {
    const names = isCompiled(path) ? this.sourceOf(path).nodes.flatMap(namesAssignedBy) : [];
    return names.filter((name) => name !== undefined).filter((name) => name !== "default");
  }
}

// What a source asks for as it runs: modules by `import()` and `require`, and files beside itself.
import { dirname, join, resolve, sep } from "node:path";
import type { AnyNode, CallExpression } from "acorn";
import { statusOf } from "../../../core/code-files.ts";
import { memberName } from "../../../query/syntax.ts";
import type { RequestKind } from "./resolve.ts";
import type { Source } from "./source.ts";

export interface Request {
  kind: RequestKind;
  specifier: string;
}

export interface Requests {
  named: Request[];
  /** For each module that it works out as it runs, the text that the specifier begins with. It may be empty. */
  computed: string[];
}

const isName = (node: AnyNode, name: string) => node.type === "Identifier" && node.name === name;
export const isImportMeta = (node: AnyNode) => node.type === "MetaProperty" && node.meta.name === "import";

/** The text of an expression that is fixed. */
export function textOf(node: AnyNode | undefined): string | undefined {
  if (node?.type === "Literal") return typeof node.value === "string" ? node.value : undefined;
  return node?.type === "TemplateLiteral" && node.expressions.length === 0 ? startOf(node) : undefined;
}

function startOf(node: AnyNode | undefined): string {
  if (node?.type === "TemplateLiteral") return node.quasis[0].value.cooked ?? "";
  return node?.type === "BinaryExpression" ? startOf(node.left) : (textOf(node) ?? "");
}

export const calledName = (callee: AnyNode) => (callee.type === "Identifier" ? callee.name : memberName(callee));

function requestAt(node: AnyNode): [RequestKind, AnyNode | undefined] | undefined {
  if (node.type === "ImportExpression") return ["import", node.source];
  if (node.type !== "CallExpression") return undefined;
  const { callee } = node;
  const owner = callee.type === "MemberExpression" && memberName(callee) === "resolve" ? callee.object : callee;
  if (isImportMeta(owner)) return ["import", node.arguments[0]];
  return isName(owner, "require") || memberName(callee) === "require" ? ["require", node.arguments[0]] : undefined;
}

/** Whether it has a `require` under another name, whose calls can't be told from others. */
function hidesRequire(nodes: AnyNode[]): boolean {
  const plainUses = new Set(
    nodes.flatMap((node): unknown[] => {
      if (node.type === "CallExpression") return node.callee.type === "Identifier" ? [node.callee] : [];
      if (node.type === "MemberExpression") return [node.object];
      if (node.type === "UnaryExpression") return [node.argument];
      return node.type === "VariableDeclarator" && isName(node.id, "require") ? [node.id, node.init] : [];
    }),
  );
  const makesRequire = (node: AnyNode) => node.type === "CallExpression" && calledName(node.callee) === "createRequire";
  return nodes.some((node) => (isName(node, "require") || makesRequire(node)) && !plainUses.has(node));
}

export function requestsOf({ nodes, code }: Source): Requests {
  const requests: Requests = { named: [], computed: /require/i.test(code) && hidesRequire(nodes) ? [""] : [] };
  for (const [kind, argument] of nodes.map(requestAt).filter((request) => request !== undefined)) {
    const specifier = textOf(argument);
    if (specifier === undefined) requests.computed.push(startOf(argument));
    else requests.named.push({ kind, specifier });
  }
  return requests;
}

/** The folder in a path's fixed beginning, such as `lib` in `lib/part-`. */
export const folderIn = (start: string) => start.slice(0, start.lastIndexOf("/") + 1);

export function isPathJoin(node: AnyNode): node is CallExpression {
  return node.type === "CallExpression" && ["join", "resolve"].includes(calledName(node.callee)!);
}

/** The fixed part of what an expression adds to a folder, as in `join(here, "data", name)` or `${here}/a.txt`. */
function addedPaths(node: AnyNode): string[] {
  const fixedPart = (part: AnyNode) => textOf(part) ?? folderIn(startOf(part));
  if (node.type === "NewExpression" && isName(node.callee, "URL") && node.arguments.length > 1)
    return [fixedPart(node.arguments[0])];
  if (isPathJoin(node)) {
    const parts = node.arguments.slice(1);
    const open = parts.findIndex((part) => textOf(part) === undefined);
    return [join(...parts.slice(0, open < 0 ? undefined : open + 1).map(fixedPart))];
  }
  if (node.type === "BinaryExpression") return [textOf(node.right) ?? ""].filter((text) => text.startsWith("/"));
  if (node.type !== "TemplateLiteral" || node.quasis.length < 2 || startOf(node) !== "") return [];
  const text = node.quasis[1].value.cooked ?? "";
  return text.startsWith("/") ? [node.quasis[1].tail ? text : folderIn(text)] : [];
}

/** The files and folders that it names from its own place. The folders that it lies in don't count. */
export function filesNamedBy({ path, nodes, freeNames }: Source): string[] {
  if (!freeNames.has("__dirname") && !freeNames.has("__filename") && !nodes.some(isImportMeta)) return [];
  return nodes
    .flatMap(addedPaths)
    .map((added) => resolve(join(dirname(path), added)))
    .filter((named) => !path.startsWith(join(named, sep)) && statusOf(named));
}

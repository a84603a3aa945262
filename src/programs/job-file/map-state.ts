// Looks in the source of a job's `map` for signs that it keeps something from one record to the next.
import type { AnyNode } from "acorn";
import { boundIn, descendantsOf, memberName } from "../../query/syntax.ts";

const CHANGING_METHODS = ["add", "set", "delete", "clear", "push", "pop", "shift", "unshift", "splice"];

/** What the node changes, if anything. */
function targetOf(node: AnyNode): AnyNode | undefined {
  if (node.type === "AssignmentExpression") return node.left;
  if (node.type === "UpdateExpression") return node.argument;
  return node.type === "CallExpression" && CHANGING_METHODS.includes(memberName(node.callee) ?? "")
    ? node.callee
    : undefined;
}

/** The variables, or `this`, in which a change to the target ends up. */
function rootsOf(target: AnyNode): AnyNode[] {
  if (target.type === "MemberExpression") return rootsOf(target.object);
  const isPattern = target.type === "ArrayPattern" || target.type === "ObjectPattern";
  return isPattern ? descendantsOf(target) : [target];
}

/** Whether the function itself changes a variable outside it. What the functions that it calls do is not seen. */
export function changesOuterVariables(tree: AnyNode): boolean {
  const nodes = descendantsOf(tree);
  const own = new Set(nodes.flatMap(boundIn));
  return nodes
    .flatMap((node) => targetOf(node) ?? [])
    .flatMap(rootsOf)
    .some((root) => root.type === "ThisExpression" || (root.type === "Identifier" && !own.has(root.name)));
}

// Walking the syntax tree of a user's JavaScript.
import type { AnyNode } from "acorn";

export const EQUALITY = ["==", "!=", "===", "!=="];

/** The parts of a node, without the names of members and properties, which are no variables. */
export function childrenOf(node: AnyNode): AnyNode[] {
  const name = "computed" in node && !node.computed && ("key" in node ? node.key : node.property);
  const isShorthand = node.type === "Property" && node.shorthand;
  if (isShorthand) return [node.value];
  // Whole job files are walked at start-up, and a loop does that much faster than `flat` and `filter`.
  const children: AnyNode[] = [];
  for (const key in node) {
    const value = (node as any)[key];
    if (Array.isArray(value)) {
      for (const item of value) if (item?.type) children.push(item);
    } else if (value?.type && value !== name) children.push(value);
  }
  return children;
}

export function descendantsOf(node: AnyNode): AnyNode[] {
  return [node, ...childrenOf(node).flatMap(descendantsOf)];
}

/** The parameters of a function, and the variables that it declares. */
export function boundIn(node: AnyNode): string[] {
  if (!("params" in node)) return [];
  const declared = descendantsOf(node).flatMap((inner) => (inner.type === "VariableDeclarator" ? inner.id : []));
  return [...node.params, ...declared]
    .flatMap(descendantsOf)
    .flatMap((part) => (part.type === "Identifier" ? part.name : []));
}

/** The name after a dot. */
export function memberName(node: AnyNode): string | undefined {
  return node.type === "MemberExpression" && !node.computed && node.property.type === "Identifier"
    ? node.property.name
    : undefined;
}

/** The other side, if `parent` tests `child` for equality. */
export function comparedWith(parent: AnyNode, child: AnyNode): AnyNode | undefined {
  if (parent.type !== "BinaryExpression" || !EQUALITY.includes(parent.operator)) return undefined;
  return child === parent.left ? parent.right : parent.left;
}

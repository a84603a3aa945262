// Works out which members of its record a job's `map` uses. Whatever is not understood counts as a use of the whole value.
import type { AnyNode, Function as FunctionNode } from "acorn";
import { childrenOf, comparedWith, descendantsOf, memberName } from "../../query/syntax.ts";

/** What code can see of a value: all of it, or only these members. */
export interface Use {
  isWhole: boolean;
  members: Map<string, Use>;
}

/** With these, code reaches its variables without naming them. */
const BACK_DOORS = ["arguments", "eval"];

/** The name of a member or property, if the source spells it out. */
function fixedName(key: AnyNode, isComputed: boolean): string | undefined {
  if (key.type === "Identifier") return isComputed ? undefined : key.name;
  return key.type === "Literal" && ["string", "number"].includes(typeof key.value) ? String(key.value) : undefined;
}

/** Whether `parent` learns no more of an object than that it is one. */
function onlyTests(parent: AnyNode, node: AnyNode): boolean {
  if (parent.type === "UnaryExpression") return parent.operator === "!" || parent.operator === "typeof";
  if (parent.type === "LogicalExpression") return parent.operator === "&&" && parent.left === node;
  if (parent.type === "IfStatement" || parent.type === "ConditionalExpression") return parent.test === node;
  if (parent.type !== "BinaryExpression") return false;
  // A loose comparison with anything but null would turn the object into text.
  const other = comparedWith(parent, node);
  return ["===", "!=="].includes(parent.operator) || (other?.type === "Literal" && other.raw === "null");
}

/**
 * Follows a value through the variables of one function. Scopes are ignored: every variable of a followed name counts,
 * which can only add uses.
 */
class UseFinder {
  readonly #nodes: AnyNode[];
  readonly #parents = new Map<AnyNode, AnyNode>();
  readonly #followed = new Set<string>();

  constructor(nodes: AnyNode[]) {
    this.#nodes = nodes;
    for (const node of nodes) for (const child of childrenOf(node)) this.#parents.set(child, node);
  }

  /** The value goes into a variable, or is taken apart. */
  bind(pattern: AnyNode, use: Use): void {
    if (pattern.type === "AssignmentPattern") this.bind(pattern.left, use);
    else if (pattern.type === "ObjectPattern") {
      for (const property of pattern.properties) {
        const member = property.type === "Property" && memberOf(use, fixedName(property.key, property.computed));
        if (member) this.bind(property.value, member);
        else use.isWhole = true;
      }
    } else if (pattern.type === "Identifier" && !this.#followed.has(pattern.name)) {
      this.#followed.add(pattern.name);
      for (const node of this.#nodes)
        if (node !== pattern && node.type === "Identifier" && node.name === pattern.name) this.#follow(node, use);
    } else use.isWhole = true;
  }

  /** The expression `node` gives the value. */
  #follow(node: AnyNode, use: Use): void {
    const parent = this.#parents.get(node)!;
    if (parent.type === "MemberExpression" && parent.object === node && !this.#isCalled(parent)) {
      const member = memberOf(use, fixedName(parent.property, parent.computed));
      if (member) this.#follow(parent, member);
      else use.isWhole = true;
    } else if (onlyTests(parent, node)) return;
    else if (parent.type === "ChainExpression" || parent.type === "LogicalExpression") this.#follow(parent, use);
    else if (parent.type === "VariableDeclarator" && parent.init === node) this.bind(parent.id, use);
    else if (parent.type === "AssignmentPattern" && parent.right === node && this.#isParameter(parent))
      this.bind(parent.left, use);
    else use.isWhole = true;
  }

  /** A method gets the object itself. */
  #isCalled(node: AnyNode): boolean {
    const parent = this.#parents.get(node)!;
    if (parent.type === "ChainExpression") return this.#isCalled(parent);
    return ("callee" in parent && parent.callee === node) || ("tag" in parent && parent.tag === node);
  }

  #isParameter(node: AnyNode): boolean {
    return "params" in this.#parents.get(node)!;
  }
}

/** Nothing for a name that is not fixed, or that an object inherits when it lacks such a member. */
function memberOf({ members }: Use, name: string | undefined): Use | undefined {
  if (name === undefined || name in Object.prototype) return undefined;
  if (!members.has(name)) members.set(name, { isWhole: false, members: new Map() });
  return members.get(name);
}

function hidesUses(node: AnyNode): boolean {
  if (node.type === "Identifier") return BACK_DOORS.includes(node.name);
  const replacesMap = node.type === "AssignmentExpression" && memberName(node.left) === "map";
  return replacesMap || node.type === "WithStatement" || node.type === "DebuggerStatement";
}

export function useOfFirstParameter(tree: AnyNode & FunctionNode): Use {
  const nodes = descendantsOf(tree);
  const use: Use = { isWhole: nodes.some(hidesUses), members: new Map() };
  if (!use.isWhole && tree.params.length > 0) new UseFinder(nodes).bind(tree.params[0], use);
  return use;
}

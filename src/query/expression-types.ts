// Works out, from an expression's syntax tree, where a field is meant as a number or as true or false. Fields are
// text, and in plain JavaScript `ms + status` would join two of them.
import type { AnyNode } from "acorn";
import type { ComputeInput } from "./spec.ts";
import { comparedWith, EQUALITY, memberName } from "./syntax.ts";

type Use = ComputeInput["use"];
export type ValueType = "number" | "text" | "field" | "unknown";

const ARITHMETIC = ["-", "*", "/", "%", "**", "|", "&", "^", "<<", ">>", ">>>"];
const ORDER = ["<", "<=", ">", ">="];
const NUMBER_FUNCTIONS = ["Number", "parseInt", "parseFloat"];
const TEXT_FUNCTIONS = ["String", "decodeURI", "decodeURIComponent", "encodeURI", "encodeURIComponent", "atob", "btoa"];
/** Methods that only numbers have. */
export const NUMBER_METHODS = ["toFixed", "toPrecision", "toExponential"];
const METHODS_GIVING_NUMBERS = ["indexOf", "lastIndexOf", "search", "charCodeAt", "codePointAt", "getTime"];

function isWrittenOut(node: AnyNode): boolean {
  if (node.type === "ParenthesizedExpression") return isWrittenOut(node.expression);
  return node.type === "ArrayExpression" || node.type === "ObjectExpression";
}

function isMath(callee: AnyNode): boolean {
  return callee.type === "MemberExpression" && callee.object.type === "Identifier" && callee.object.name === "Math";
}

export class Types {
  readonly #typeOfField: (node: AnyNode) => ValueType | undefined;

  /** `typeOfField` answers for a node that is a field, and gives "field" if its type is open. */
  constructor(typeOfField: (node: AnyNode) => ValueType | undefined) {
    this.#typeOfField = typeOfField;
  }

  /** What the node gives, as far as its form shows. */
  of(node: AnyNode): ValueType {
    const ofField = this.#typeOfField(node);
    if (ofField) return ofField;
    switch (node.type) {
      case "Literal":
        return typeof node.value === "number" ? "number" : typeof node.value === "string" ? "text" : "unknown";
      case "TemplateLiteral":
        return "text";
      case "ParenthesizedExpression":
      case "ChainExpression":
        return this.of(node.expression);
      case "UnaryExpression":
        return ["-", "+", "~"].includes(node.operator) ? "number" : "unknown";
      case "BinaryExpression":
        if (node.operator !== "+") return ARITHMETIC.includes(node.operator) ? "number" : "unknown";
        return this.#either("text", node.left, node.right) ? "text" : "number";
      case "LogicalExpression":
        return this.#ofBranches(node.left, node.right);
      case "ConditionalExpression":
        return this.#ofBranches(node.consequent, node.alternate);
      case "MemberExpression":
        if (memberName(node) === "length" || isMath(node)) return "number";
        // An item of a list that is not written out is mostly a piece of text, as in `path.split("/")[1]`.
        return node.computed && !isWrittenOut(node.object) ? "text" : "unknown";
      case "CallExpression":
        return this.#ofCall(node.callee);
      default:
        return "unknown";
    }
  }

  #either(type: ValueType, a: AnyNode, b: AnyNode): boolean {
    return this.of(a) === type || this.of(b) === type;
  }

  #ofBranches(a: AnyNode, b: AnyNode): ValueType {
    return (["text", "number", "field"] as const).find((type) => this.#either(type, a, b)) ?? "unknown";
  }

  #ofCall(callee: AnyNode): ValueType {
    if (callee.type === "Identifier")
      return NUMBER_FUNCTIONS.includes(callee.name)
        ? "number"
        : TEXT_FUNCTIONS.includes(callee.name)
          ? "text"
          : "unknown";
    const method = memberName(callee) ?? "";
    if (isMath(callee) || METHODS_GIVING_NUMBERS.includes(method)) return "number";
    return method in String.prototype || method === "join" || NUMBER_METHODS.includes(method) ? "text" : "unknown";
  }

  /** How a child of `parent` is used. `use` says how the parent is. */
  useOf(parent: AnyNode, child: AnyNode, use: Use): Use {
    if (this.#wantsNumber(parent, child, use === "number")) return "number";
    return this.#wantsTruth(parent, child, use === "truth") ? "truth" : "text";
  }

  #wantsTruth(parent: AnyNode, child: AnyNode, isWanted: boolean): boolean {
    switch (parent.type) {
      case "ParenthesizedExpression":
        return isWanted;
      case "UnaryExpression":
        return parent.operator === "!";
      case "ConditionalExpression":
        return isWanted || child === parent.test;
      case "LogicalExpression":
        if (parent.operator === "??") return false;
        return isWanted || (child === parent.left && (parent.operator === "&&" || this.of(parent) !== "text"));
      default: {
        const other = comparedWith(parent, child);
        return other?.type === "Literal" && typeof other.value === "boolean";
      }
    }
  }

  #wantsNumber(parent: AnyNode, child: AnyNode, isWanted: boolean): boolean {
    switch (parent.type) {
      case "ParenthesizedExpression":
      case "ChainExpression":
        return isWanted;
      case "UnaryExpression":
        return this.of(parent) === "number";
      case "BinaryExpression": {
        const other = child === parent.left ? parent.right : parent.left;
        const isWord = other.type === "Literal" && typeof other.value === "string" && Number.isNaN(Number(other.value));
        if (ORDER.includes(parent.operator)) return !isWord;
        return this.of(EQUALITY.includes(parent.operator) ? other : parent) === "number";
      }
      case "ConditionalExpression":
        return child !== parent.test && (isWanted || this.of(parent) === "number");
      case "LogicalExpression":
        if (parent.operator === "&&" && child === parent.left) return false;
        return isWanted || this.of(parent) === "number";
      case "MemberExpression":
        return child === parent.object && NUMBER_METHODS.includes(memberName(parent) ?? "");
      case "CallExpression": {
        // As in `[404, 410].includes(status)`.
        const list = parent.callee.type === "MemberExpression" ? parent.callee.object : undefined;
        const isOfNumbers =
          list?.type === "ArrayExpression" && list.elements.some((item) => item && this.of(item) === "number");
        const converts = parent.callee.type === "Identifier" && parent.callee.name === "Number";
        return child !== parent.callee && (isMath(parent.callee) || isOfNumbers || converts);
      }
      default:
        return false;
    }
  }
}

// Turns the JavaScript of --let or --calc into a function of the fields that it names. The fields' values reach that
// function as arguments, so no text from the input ever becomes code.
import { type AnyNode, type Literal, parseExpressionAt } from "acorn";
import { UsageError } from "../core/errors.ts";
import { NUMBER_METHODS, Types, type ValueType } from "./expression-types.ts";
import type { Compute, ComputeInput, NamedExpression } from "./spec.ts";
import { boundIn, childrenOf, comparedWith, memberName } from "./syntax.ts";

/** Stands for the record, for names that are no identifiers: `$["sc-status"]`, `$[3]`. */
const RECORD = "$";
const CONSTANTS = ["undefined", "NaN", "Infinity"];
/** Functions that are passed as they are, as in `.map(Number)`. */
const CALLBACKS = ["Number", "String", "Boolean", "parseInt", "parseFloat", "decodeURIComponent"];
/** A field may have such a name too, so it is the global only where one of the global's own members follows. */
const NAMESPACES = ["Math", "Number", "String", "Date", "JSON", "Object", "Array", "BigInt", "URL", "Buffer", "Intl"];
const GLOBALS = globalThis as Record<string, any>;

function isRounded({ raw = "", value }: Literal): boolean {
  return /^\d+$/.test(raw) && !Number.isSafeInteger(value);
}

/** Whether the expression itself deals with a missing value in this place. */
function allowsMissing(node: AnyNode, parent: AnyNode | undefined): boolean {
  if (parent?.type === "LogicalExpression") return parent.operator !== "&&" && parent.left === node;
  const other = parent && comparedWith(parent, node);
  return other?.type === "Literal" ? other.raw === "null" : other?.type === "Identifier" && other.name === "undefined";
}

class ExpressionCompiler {
  readonly #written: NamedExpression;
  readonly #option: string;
  /** The nodes that stand for a field, in the order of the text. */
  readonly #fields = new Map<AnyNode, string>();

  constructor(written: NamedExpression, option: string) {
    this.#written = written;
    this.#option = option;
  }

  #refuse(problem: string, at: number): never {
    const { name, source } = this.#written;
    const mark = `${" ".repeat([...`${name}=${source.slice(0, at)}`].length)}^`;
    throw new UsageError(`${this.#option}: ${problem}\n  ${name}=${source}\n  ${mark}`);
  }

  parse(): AnyNode {
    const { source } = this.#written;
    let tree: AnyNode;
    try {
      tree = parseExpressionAt(source, 0, {
        ecmaVersion: "latest",
        sourceType: "module",
        preserveParens: true,
        allowAwaitOutsideFunction: false,
      });
    } catch (error) {
      const { message, pos } = error as SyntaxError & { pos: number };
      this.#refuse(`this is no JavaScript expression: ${message.replace(/ \(\d+:\d+\)$/, "")}`, pos);
    }
    const rest = source.slice(tree.end);
    if (!/^[\s;]*$/.test(rest))
      this.#refuse(
        'the expression ends before this; a field with such a name is written $["its name"]',
        source.length - rest.trimStart().length,
      );
    if (tree.type === "SequenceExpression")
      this.#refuse(`give one ${this.#option} for each field`, tree.expressions[1].start);
    if (tree.type === "AssignmentExpression") this.#refuse("to compare, write ==", tree.left.end);
    this.#findFields(tree, [], []);
    return tree;
  }

  /** `ancestors` has the nearest first. */
  #findFields(node: AnyNode, ancestors: AnyNode[], bound: string[]): void {
    if (node.type === "Literal" && isRounded(node))
      this.#refuse("JavaScript would round this number; to compare an id, put it in quotes", node.start);
    if (node.type !== "Identifier") {
      const inScope = [...bound, ...boundIn(node)];
      for (const child of childrenOf(node)) this.#findFields(child, [node, ...ancestors], inScope);
    } else if (!bound.includes(node.name) && !this.#isGlobal(node, ancestors[0])) this.#addField(node, ancestors);
  }

  #isGlobal(node: AnyNode & { name: string }, parent: AnyNode | undefined): boolean {
    const { name } = node;
    if (parent && "callee" in parent) {
      if (parent.callee !== node) return CALLBACKS.includes(name) || CONSTANTS.includes(name);
      if (typeof GLOBALS[name] !== "function") this.#refuse(`JavaScript has no function ${name}`, node.start);
      return true;
    }
    const member = parent && memberName(parent);
    if (!member || !NAMESPACES.includes(name)) return CONSTANTS.includes(name);
    return name === "Math" || (member !== "length" && Object.hasOwn(GLOBALS[name], member));
  }

  /** A field's path goes on through dots, up to a method or `length`. */
  #addField(root: AnyNode & { name: string }, ancestors: AnyNode[]): void {
    let node: AnyNode = root;
    const path = root.name === RECORD ? [] : [root.name];
    for (const [index, parent] of ancestors.entries()) {
      if (parent.type !== "MemberExpression" || parent.object !== node) break;
      const { property } = parent;
      const literal = property.type === "Literal" && (path.length === 0 || typeof property.value === "string");
      const name = literal ? String(property.value) : memberName(parent);
      const call = ancestors[index + 1];
      const isOfValue = (!literal && name === "length") || (call && "callee" in call && call.callee === parent);
      if (name === undefined || (isOfValue && path.length > 0)) break;
      path.push(name);
      node = parent;
    }
    if (path.length === 0) this.#refuse(`${RECORD} needs a field's name as it is, such as $["sc-status"]`, root.start);
    this.#fields.set(node, path.join("."));
  }

  compile(tree: AnyNode, numberFields: readonly string[]): Compute {
    const fields = this.#fields;
    const typeOfField = (field: string): ValueType => (numberFields.includes(field) ? "number" : "field");
    const types = new Types((node) => (fields.has(node) ? typeOfField(fields.get(node)!) : undefined));
    const inputs: ComputeInput[] = [];
    const { name, source } = this.#written;
    let code = "";
    let copied = 0;
    const visit = (node: AnyNode, parent: AnyNode | undefined, wanted: ComputeInput["use"]): void => {
      const field = fields.get(node);
      if (field === undefined) {
        const children = childrenOf(node).sort((a, b) => a.start - b.start);
        return children.forEach((child) => visit(child, node, types.useOf(node, child, wanted)));
      }
      const use = numberFields.includes(field) ? "number" : wanted;
      const input: ComputeInput = { field, use, isOptional: allowsMissing(node, parent) };
      const known = inputs.findIndex((other) => JSON.stringify(other) === JSON.stringify(input));
      const key = parent?.type === "Property" && parent.shorthand ? `${field}: ` : "";
      let value = `$$${known < 0 ? inputs.push(input) - 1 : known}`;
      if (use === "number" && !input.isOptional) value = `$$needed(${value})`;
      // Null and undefined are one and the same missing value, under === too.
      const other = input.isOptional && comparedWith(parent!, node);
      if (other) value = `(${value} ?? ${source.slice(other.start, other.end)})`;
      code += source.slice(copied, node.start) + key + value;
      copied = node.end;
    };
    visit(tree, undefined, "text");
    const isFormatted = tree.type === "CallExpression" && NUMBER_METHODS.includes(memberName(tree.callee) ?? "");
    return {
      kind: "compute",
      name,
      code: `($$needed, ${inputs.map((_, index) => `$$${index}`).join()}) => (${code}${source.slice(copied, tree.end)})`,
      inputs,
      givesNumbers: isFormatted || types.of(tree) === "number",
      isArithmetic: types.of(tree) === "number" && inputs.every(({ use }) => use === "number"),
      givesText: !isFormatted && ["text", "field"].includes(types.of(tree)),
    };
  }
}

/** `numberFields` are numbers wherever they stand, as the aggregates of a result are. */
export function compileExpression(
  written: NamedExpression,
  option: string,
  numberFields: readonly string[] = [],
): Compute {
  const compiler = new ExpressionCompiler(written, option);
  return compiler.compile(compiler.parse(), numberFields);
}

// Reads the source of a job's `map`. That is the very function which will be called, so it does not matter how the job
// was put together. This file brings the parser of JavaScript, so it is loaded only where it is needed.
import { type AnyNode, type Function as FunctionNode, type Options, parseExpressionAt } from "acorn";
import { changesOuterVariables } from "./map-state.ts";
import { type Use, useOfFirstParameter } from "./record-use.ts";

const SYNTAX: Options = { ecmaVersion: "latest", allowImportExportEverywhere: true };

/** Nothing for a function that has no source, such as a bound one. */
function parseFunction(map: Function): (AnyNode & FunctionNode) | undefined {
  const source = Function.prototype.toString.call(map);
  // A method's source is no expression by itself.
  for (const text of [`(${source})`, `({${source}})`]) {
    try {
      const tree = parseExpressionAt(text, 0, SYNTAX);
      const node = tree.type === "ObjectExpression" && "value" in tree.properties[0] ? tree.properties[0].value : tree;
      return "params" in node ? node : undefined;
    } catch {
      continue;
    }
  }
  return undefined;
}

const uses = new WeakMap<Function, Use | undefined>();

/** What `map` can see of its record. Nothing if its source is not to be had. */
export function useOfRecord(map: Function): Use | undefined {
  if (!uses.has(map)) {
    const tree = parseFunction(map);
    uses.set(map, tree && useOfFirstParameter(tree));
  }
  return uses.get(map);
}

export function showsState(map: Function): boolean {
  const tree = parseFunction(map);
  return tree !== undefined && changesOuterVariables(tree);
}

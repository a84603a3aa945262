// Finds the template that a message fits.
import { groupsBy } from "./alike.ts";
import { isMark, wildcardFor } from "./tokens.ts";

/** A message's tokens, some of them replaced by wildcards. A wildcard fits any one token but a mark. */
export type Template = readonly string[];

type Test = (template: Template) => boolean;

/** A fork has a branch for each token at the first place where its templates differ. */
type Tree = { template: Template } | { at: number; branches: Map<string, Tree> };

function treeOf(templates: Template[], from: number): Tree {
  if (templates.length === 1) return { template: templates[0] };
  let at = from;
  while (templates.every((template) => template[at] === templates[0][at])) at++;
  const branches = new Map<string, Tree>();
  groupsBy(templates, (template) => template[at]).forEach((group) => branches.set(group[0][at], treeOf(group, at + 1)));
  return { at, branches };
}

function fits(template: Template, tokens: readonly string[]): boolean {
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at];
    if (template[at] !== token && (template[at] !== wildcardFor(token) || isMark(token))) return false;
  }
  return true;
}

function search(tree: Tree | undefined, tokens: readonly string[], isWanted?: Test): Template | undefined {
  if (!tree) return undefined;
  if ("template" in tree)
    return fits(tree.template, tokens) && (isWanted?.(tree.template) ?? true) ? tree.template : undefined;
  const token = tokens[tree.at];
  const wildcard = wildcardFor(token);
  const found = search(tree.branches.get(token), tokens, isWanted);
  return found || token === wildcard ? found : search(tree.branches.get(wildcard), tokens, isWanted);
}

export class Templates {
  /** By the number of tokens. */
  readonly #trees = new Map<number, Tree>();

  /** They must all differ. */
  constructor(templates: readonly Template[]) {
    for (const group of groupsBy(templates, ({ length }) => length)) this.#trees.set(group[0].length, treeOf(group, 0));
  }

  /** Of several that fit, this takes the one that keeps a word where the others first have a wildcard. */
  find(tokens: readonly string[], isWanted?: Test): Template | undefined {
    return search(this.#trees.get(tokens.length), tokens, isWanted);
  }

  /** Whether `find` is sure to give this one of its templates for every message that fits it. */
  isUnrivalled(template: Template): boolean {
    // A search leaves the way to it only where it has a wildcard, and another template has a word.
    let tree = this.#trees.get(template.length)!;
    for (; "at" in tree; tree = tree.branches.get(template[tree.at])!)
      if (template[tree.at] === wildcardFor(template[tree.at])) return false;
    return true;
  }
}

// Finds the template that a message fits.
import { isMark, wildcardFor } from "./tokens.ts";

/** A message's tokens, some of them replaced by wildcards. A wildcard fits any one token but a mark. */
export type Template = readonly string[];

interface Node {
  next?: Map<string, Node>;
  /** Those that begin with the tokens that lead here, until there are too many to try one by one. */
  templates: Template[];
}

const MOST_TRIED = 4;

function fits(template: Template, tokens: readonly string[], from: number): boolean {
  for (let at = from; at < tokens.length; at++) {
    const token = tokens[at];
    if (template[at] !== token && (template[at] !== wildcardFor(token) || isMark(token))) return false;
  }
  return true;
}

/** A tree by the number of tokens, and then by each token in turn. */
export class Templates {
  readonly #roots = new Map<number, Node>();

  /** They must all differ. */
  constructor(templates: readonly Template[]) {
    for (const template of templates) addTo(childOf(this.#roots, template.length), template, 0);
  }

  /** Of several that fit, this takes the one that keeps a word where the others first have a wildcard. */
  find(tokens: readonly string[], isWanted?: (template: Template) => boolean): Template | undefined {
    const search = (node: Node | undefined, depth: number): Template | undefined => {
      if (!node?.next) return node?.templates.find((each) => fits(each, tokens, depth) && (isWanted?.(each) ?? true));
      const [token, wildcard] = [tokens[depth], wildcardFor(tokens[depth])];
      const found = search(node.next.get(token), depth + 1);
      return found || token === wildcard || isMark(token) ? found : search(node.next.get(wildcard), depth + 1);
    };
    return search(this.#roots.get(tokens.length), 0);
  }
}

function childOf<Key>(children: Map<Key, Node>, key: Key): Node {
  if (!children.has(key)) children.set(key, { templates: [] });
  return children.get(key)!;
}

function wordsFirst(a: Template, b: Template): number {
  const at = a.findIndex((token, place) => (token === wildcardFor(token)) !== (b[place] === wildcardFor(b[place])));
  return at < 0 ? 0 : a[at] === wildcardFor(a[at]) ? 1 : -1;
}

function addTo(node: Node, template: Template, depth: number): void {
  node.templates.push(template);
  if (!node.next && node.templates.length <= MOST_TRIED) return void node.templates.sort(wordsFirst);
  node.next ??= new Map();
  for (const each of node.templates.splice(0)) addTo(childOf(node.next, each[depth]), each, depth + 1);
}

// Glob patterns, in which only `*`, `?`, `[…]`, `{a,b}` and a level that is `**` are special.
import type { FileTree } from "./file-tree.ts";

/** A set of characters. A `]` that comes first is one of them. */
const SET = String.raw`\[(?:[!^]|(?![!^]))[^/][^\]/]*\]`;
const WILDCARD = new RegExp(String.raw`[*?]|${SET}`);
const LEVEL_TOKENS = new RegExp(String.raw`${SET}|\*+|[^]`, "gu");
const BRACE_TOKENS = new RegExp(`${SET}|[{,}]`, "g");
const ANY_DEPTH = "**";

/** The patterns without `{a,b}` that one pattern stands for. Braces with no comma between them are text. */
function alternativesOf(pattern: string): string[] {
  // For each brace that is open: its place, and those of its commas.
  const open: number[][] = [];
  for (const { 0: token, index } of pattern.matchAll(BRACE_TOKENS)) {
    if (token === "{") open.push([index]);
    else if (token === ",") open.at(-1)?.push(index);
    const cuts = token === "}" ? open.pop() : undefined;
    if (!cuts || cuts.length === 1) continue;
    const choices = cuts.map((cut, choice) => pattern.slice(cut + 1, cuts[choice + 1] ?? index));
    return choices.flatMap((choice) => alternativesOf(pattern.slice(0, cuts[0]) + choice + pattern.slice(index + 1)));
  }
  return [pattern];
}

export function isPattern(name: string): boolean {
  return WILDCARD.test(name) || alternativesOf(name).length > 1;
}

const literal = (character: string) => `\\u{${character.codePointAt(0)!.toString(16)}}`;

function setSource(set: string): string {
  const isNegated = /^\[[!^]/.test(set);
  const members = set.slice(isNegated ? 2 : 1, -1).replace(/([^])-([^])|[^]/gu, (member, from, to) => {
    if (from === undefined) return literal(member);
    return from.codePointAt(0) <= to.codePointAt(0) ? `${literal(from)}-${literal(to)}` : "";
  });
  return `[${isNegated ? "^" : ""}${members}]`;
}

function tokenSource(token: string): string {
  if (token.startsWith("*")) return "[^]*";
  if (token === "?") return "[^]";
  return token.length > 1 && token.startsWith("[") ? setSource(token) : literal(token);
}

/** As in a shell, a name that begins with a dot matches only where the pattern spells out that dot. */
function matcherOf(level: string, { ignoresCase, matchesDots }: FileTree): RegExp {
  return new RegExp(
    `^${matchesDots || level.startsWith(".") ? "" : "(?!\\.)"}${level.replace(LEVEL_TOKENS, tokenSource)}$`,
    ignoresCase ? "iu" : "u",
  );
}

/** `folder` is empty or ends with a slash. `above` holds the folders that `**` has entered, since links can loop. */
async function* matchesIn(
  tree: FileTree,
  folder: string,
  levels: string[],
  above: string[] = [],
): AsyncIterable<string> {
  const wild = levels.findIndex((level) => WILDCARD.test(level));
  if (wild < 0) {
    const name = folder + levels.join("/");
    if (name && (await tree.find(name))) yield name;
    return;
  }
  const parent = folder + [...levels.slice(0, wild), ""].join("/");
  const entry = await tree.find(parent || ".");
  if (!entry?.isFolder || above.includes(entry.identity)) return;
  const [level, ...rest] = levels.slice(wild);
  const descends = level === ANY_DEPTH;
  if (descends && rest.length > 0) yield* matchesIn(tree, parent, rest);
  const matcher = matcherOf(level, tree);
  for (const base of await tree.list(parent || ".")) {
    if (!matcher.test(base)) continue;
    const name = parent + base;
    const isFolder = (descends || rest.length > 0) && (await tree.find(name))?.isFolder;
    if (isFolder && descends) yield* matchesIn(tree, `${name}/`, [level, ...rest], [...above, entry.identity]);
    else if (isFolder) yield* matchesIn(tree, `${name}/`, rest);
    else if (rest.length === 0) yield name;
  }
}

/** The names that match, in no order, and some perhaps twice. A folder on the way that can't be read is an error. */
export async function* globMatches(tree: FileTree, pattern: string): AsyncIterable<string> {
  const levels = pattern.replace(/^(\.\/+)+/, "").split("/");
  // A leading folder that exists is never taken for a pattern, whatever its name holds.
  let folder = "";
  while (levels.length > 1 && (!/[*?[{]/.test(levels[0]) || (await tree.find(folder + levels[0]))))
    folder += `${levels.shift()}/`;
  for (const alternative of alternativesOf(levels.join("/"))) yield* matchesIn(tree, folder, alternative.split("/"));
}

/** The same, each name once. */
export async function matchGlob(tree: FileTree, pattern: string): Promise<string[]> {
  const matches = new Set<string>();
  for await (const name of globMatches(tree, pattern)) matches.add(name);
  return [...matches];
}

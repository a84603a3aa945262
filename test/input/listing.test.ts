import { appendFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Heartbeat } from "../../src/core/heartbeat.ts";
import { decodedChunks } from "../../src/input/decode.ts";
import { type FileTree, LOCAL_FILES } from "../../src/input/file-tree.ts";
import { matchGlob } from "../../src/input/glob.ts";
import { listGroups } from "../../src/input/list.ts";
import { openSource } from "../../src/input/source.ts";
import { Walk } from "../../src/input/walk.ts";
import { cli, folderWith } from "../helpers.ts";
import { property } from "../property.ts";

const withText = (names: string[]) => Object.fromEntries(names.map((name) => [name, "x\n"]));

async function listed(folder: string, ...names: string[]) {
  const paths = names.map((name) => `${folder}/${name}`);
  const { inputs, notices } = await listGroups([paths], undefined);
  return { names: Array.from(inputs, ({ name }) => name.slice(folder.length + 1)), notices };
}

const NAMES = ["(1)/a", "1/a", "[1]/a", "!x/_b", "a^b/+(c)", "d/.e", "d/e/f.log", "d/g.log", "d/.h/i.log", "{1..2}/a"];

test.each([
  ["(1)/*", ["(1)/a"]],
  ["(?)/*", ["(1)/a"]],
  ["[1]/*", ["[1]/a"]],
  ["[0-1]/a", ["1/a"]],
  ["[[]1]/?", ["[1]/a"]],
  ["[!d]/a", ["1/a"]],
  ["!*/*", ["!x/_b"]],
  ["a^*/+(?)", ["a^b/+(c)"]],
  ["{1..2}*/a", ["{1..2}/a"]],
  ["{d/{g,z}.log,1/a}", ["1/a", "d/g.log"]],
  ["d/*", ["d/e/f.log", "d/g.log"]],
  ["d/*/", ["d/e/f.log"]],
  ["d/.?", ["d/.e", "d/.h/i.log"]],
  ["**/*.log", ["d/e/f.log", "d/g.log"]],
  ["d/**", ["d/e/f.log", "d/g.log"]],
])("the glob %s", async (pattern, names) => {
  expect(await listed(folderWith(withText(NAMES)), pattern)).toEqual({ names, notices: [] });
});

const letter = fc.constantFrom(..."ab()|!+@$^\\.-_ é😀");
const word = fc.array(letter, { minLength: 1, maxLength: 4 });

function matchesModel([token, ...tokens]: string[], name: string[]): boolean {
  if (token === undefined) return name.length === 0;
  if (token === "*") return [...name, ""].some((_, at) => matchesModel(tokens, name.slice(at)));
  const fits = token === "?" || (token === "[!a-b]" ? !"ab".includes(name[0]) : token === name[0]);
  return name.length > 0 && fits && matchesModel(tokens, name.slice(1));
}

property(
  "only the wildcards of a glob are special",
  300,
  fc.tuple(
    fc.array(word, { size: "max", maxLength: 40 }),
    fc.array(fc.oneof(letter, fc.constantFrom("*", "?", "[!a-b]")), { maxLength: 3 }),
  ),
  async ([words, tokens]) => {
    const names = [...new Set(words.map((letters) => letters.join("")))];
    const find = async (name: string) => (name === "." ? { isFolder: true, bytes: 0, identity: name } : undefined);
    const tree: FileTree = { ...LOCAL_FILES, find, list: async () => names };
    const isShown = (name: string) => !name.startsWith(".") || tokens[0] === ".";
    expect(await matchGlob(tree, `${tokens.join("")}*`)).toEqual(
      names.filter((name) => isShown(name) && matchesModel([...tokens, "*"], [...name])),
    );
  },
);

test("** ends where a link leads back up", async () => {
  const folder = folderWith(withText(["d/a.log"]));
  symlinkSync(folder, join(folder, "d/up"), "junction");
  expect((await listed(folder, "**/*.log")).names).toEqual(["d/a.log"]);
});

test.each(["", "/*/*.log", "/**/*.log"])("a folder that can't be read fails FOLDER%s", async (pattern) => {
  const folder = folderWith(withText(["open/a.log", "shut/b.log"]));
  const list = (name: string) => (name.includes("shut") ? Promise.reject(new Error("denied")) : LOCAL_FILES.list(name));
  await expect(new Walk({ ...LOCAL_FILES, list }, () => {}).add(folder + pattern)).rejects.toThrow("denied");
});

test("a folder counts the files with content that it leaves out", async () => {
  const quiet = withText(["in/.a", "in/Thumbs.db", "in/desktop.ini", "in/_old/.b"]);
  const folder = folderWith({ ...quiet, ...withText(["in/a", "in/_b", "in/_old/c", "in/_old/d"]), "in/_SUCCESS": "" });
  expect(await listed(folder, "in")).toEqual({
    names: ["in/a"],
    notices: [expect.stringMatching(/^left out 3 files .*_b/)],
  });
  expect((await listed(folder, "in", "in/_*")).notices).toEqual([]);
});

test("the _SUCCESS that a glob finds does not decide the format", () => {
  const files = { "out/_SUCCESS": "", "out/a.csv": "k,n\nb,1\n", "out/b.csv": "k,n\na,2\n" };
  expect(cli("sort out/*", files)).toMatchObject({ stdout: "k,n\na,2\nb,1\n", stderr: "" });
});

test.each([
  ["its first", `new\n${"old\n".repeat(2000)}`],
  ["its last", `${"old\n".repeat(999)}${"new\n".repeat(1000)}`],
])("a file that is written again with only %s lines changed is noticed, and one that grows is not", async (_, text) => {
  const path = join(folderWith({ a: "old\n".repeat(1000) }), "a");
  const [input] = (await listGroups([[path]], undefined)).inputs;
  appendFileSync(path, "more\n");
  await openSource(input, new Heartbeat()).close();
  const [source, chunks] = [openSource(input, new Heartbeat()), decodedChunks(input)];
  await chunks.next();
  writeFileSync(path, text);
  expect(() => source.close()).toThrow("replaced or cut");
  expect(() => openSource(input, new Heartbeat()).close()).toThrow("replaced or cut");
  await expect(chunks.next()).rejects.toThrow("replaced or cut");
});

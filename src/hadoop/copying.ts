// The commands of `hadoop fs` that copy and move.
import { chmodSync, lstatSync, mkdirSync, realpathSync, renameSync, rmSync, utimesSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { MapfoldError } from "../core/errors.ts";
import { systemPath } from "../core/file-names.ts";
import type { Call, FsCommand } from "./call.ts";
import { EXISTS, IS_FOLDER, type Item, itemNamed, namesMatching, NOT_FOLDER, type Side } from "./item.ts";
import { contentOf } from "./reading.ts";

const STDIN = "-";

/** The file appears only once it is whole. What is no plain file, such as /dev/stdout, is written to and not replaced. */
async function store({ signal }: Call, target: Item, content: AsyncIterable<Buffer>): Promise<void> {
  if (target.stats && !lstatSync(target.file).isFile()) return writeFile(target.file, content);
  // No job takes a name with a leading dot for input.
  const draft = systemPath(join(dirname(target.path), `.${process.pid}._COPYING_`));
  const discard = () => rmSync(draft, { force: true });
  discard();
  signal.addEventListener("abort", discard);
  try {
    await writeFile(draft, content, { flag: "wx", signal });
    renameSync(draft, target.file);
  } finally {
    signal.removeEventListener("abort", discard);
    discard();
  }
}

function checkApart(source: Item, target: Item): void {
  const fault = (problem: string) => new MapfoldError(`\`${source.name}' to \`${target.name}': ${problem}`);
  if (source.identity === target.identity) throw fault("are identical");
  if (!source.isFolder) return;
  const realFolder = (item: Item) => join(realpathSync(item.file), sep);
  if (realFolder(target.parent()).startsWith(realFolder(source))) throw fault("is a subdirectory of itself");
}

function checkFileTarget(target: Item, overwrites: boolean): void {
  if (target.stats && !overwrites) throw target.error(EXISTS);
  if (target.isFolder) throw target.error(IS_FOLDER);
  target.checkParent();
}

async function copy(call: Call, source: Item, target: Item): Promise<void> {
  if (source.isFolder) {
    if (target.stats && !target.isFolder) throw target.error(NOT_FOLDER);
    checkApart(source, target);
    if (!target.stats) mkdirSync(target.file);
    await call.each(await call.children(source), (child) => copy(call, child, target.child(child.base)));
  } else {
    checkFileTarget(target, call.flags.has("f"));
    checkApart(source, target);
    await store(call, target, contentOf(source));
  }
  if (call.flags.has("p")) {
    const { mode, atime, mtime } = source.stats!;
    chmodSync(target.file, mode);
    utimesSync(target.file, atime, mtime);
  }
}

async function move(_call: Call, source: Item, target: Item): Promise<void> {
  if (source.isInHdfs !== target.isInHdfs) throw source.error("Does not match target filesystem");
  if (target.stats) throw target.error(EXISTS);
  checkApart(source, target);
  renameSync(source.file, target.file);
}

/** The last of the paths, unless there is only one. It may be a pattern with one match. */
async function destinationOf({ paths }: Call, side: Side): Promise<Item> {
  const name = paths.length > 1 ? paths.at(-1)! : ".";
  const [match = name, another] = await namesMatching(name, side);
  if (another) throw new MapfoldError(`\`${name}': Too many matches`);
  return itemNamed(match, side);
}

function sourcesOf({ paths }: Call): string[] {
  return paths.length > 1 ? paths.slice(0, -1) : paths;
}

/** Sources go into a destination that is a folder. Otherwise there must be one, and it gets the destination's name. */
async function transfer(call: Call, from: Side, to: Side, action: typeof copy): Promise<void> {
  const destination = await destinationOf(call, to);
  const sources = await call.existing(sourcesOf(call), from);
  if (!destination.isFolder && sources.length > 0) {
    if (sources.length > 1) throw destination.existing().error(NOT_FOLDER);
    if (destination.stats && !call.flags.has("f")) throw destination.error(EXISTS);
    destination.checkParent();
  }
  await call.each(sources, (source) =>
    action(call, source, destination.isFolder ? destination.child(source.base) : destination),
  );
}

export const put: FsCommand = {
  usage: "[-f] [-p] [-d] <localsrc> ... <dst>",
  least: 1,
  async run(call) {
    if (call.paths.length !== 2 || call.paths[0] !== STDIN) return transfer(call, "local", "default", copy);
    const target = await destinationOf(call, "default");
    checkFileTarget(target, call.flags.has("f"));
    await store(call, target, process.stdin);
  },
};

export const get: FsCommand = {
  usage: "[-f] [-p] [-ignoreCrc] <src> ... <localdst>",
  least: 1,
  run: (call) => transfer(call, "default", "local", copy),
};

export const cp: FsCommand = {
  usage: "[-f] [-p] [-d] <src> ... <dst>",
  least: 2,
  run: (call) => transfer(call, "default", "default", copy),
};

export const mv: FsCommand = {
  usage: "<src> ... <dst>",
  least: 2,
  run: (call) => transfer(call, "default", "default", move),
};

async function* merged({ flags }: Call, files: Item[]): AsyncIterable<Buffer> {
  for (const file of files) {
    yield* contentOf(file);
    if (flags.has("nl") && (file.bytes > 0 || !flags.has("skip-empty-file"))) yield Buffer.from("\n");
  }
}

export const getmerge: FsCommand = {
  usage: "[-nl] [-skip-empty-file] <src> ... <localdst>",
  least: 2,
  async run(call) {
    const target = itemNamed(call.paths.at(-1)!, "local");
    if (target.isFolder) throw target.error(IS_FOLDER);
    const sources: Item[][] = [];
    for (const source of await call.existing(sourcesOf(call)))
      sources.push(source.isFolder ? await call.children(source) : [source]);
    if (call.hasFailed) return;
    const files = sources.flat().filter((source) => !source.isFolder);
    for (const file of files) checkApart(file, target);
    mkdirSync(target.parent().file, { recursive: true });
    await store(call, target, merged(call, files));
  },
};

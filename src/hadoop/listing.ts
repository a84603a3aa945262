// The commands of `hadoop fs` that tell about files.
import { KIB } from "../core/units.ts";
import { hadoopUser } from "../input/hdfs.ts";
import { ArgumentError, type Call, type FsCommand } from "./call.ts";
import { type Item, itemNamed, namesMatching } from "./item.ts";
import { localTime } from "./local-time.ts";

const SIZE_WIDTH = 10;
const UNITS = "KMGTP";

/** With -h, a size that is no whole number of its unit has one decimal. */
function shownSize({ flags }: Call, bytes: number): string {
  if (!flags.has("h") || bytes < KIB) return String(bytes);
  let [size, unit] = [bytes / KIB, 0];
  for (; Number(size.toFixed(1)) >= KIB; unit++) size /= KIB;
  return `${Number.isInteger(size) ? size : size.toFixed(1)} ${UNITS[unit]}`;
}

function longForm(item: Item, size: string): string {
  const { mode, mtime } = item.stats!;
  const rights = "rwxrwxrwx".replace(/./g, (letter, at) => (mode & (0o400 >> at) ? letter : "-"));
  const [kind, replicas] = item.isFolder ? "d-" : "-1";
  const minute = localTime(mtime).replace(/:[\d.]+$/, "");
  return `${kind}${rights}   ${replicas} ${hadoopUser()} supergroup ${size} ${minute} ${item.name}`;
}

/** The items come in the order of their names. */
function inListingOrder({ flags }: Call, items: Item[]): Item[] {
  if (flags.has("t")) items.sort((a, b) => b.stats!.mtimeMs - a.stats!.mtimeMs);
  else if (flags.has("S")) items.sort((a, b) => b.bytes - a.bytes);
  return flags.has("r") ? items.reverse() : items;
}

function widest(texts: string[], least = 0): number {
  return texts.reduce((width, text) => Math.max(width, text.length), least);
}

async function show(call: Call, items: Item[], descends: boolean): Promise<void> {
  const width = widest(
    items.map(({ bytes }) => shownSize(call, bytes)),
    SIZE_WIDTH,
  );
  await call.each(items, async (item) => {
    await call.write(
      `${call.flags.has("C") ? item.name : longForm(item, shownSize(call, item.bytes).padStart(width))}\n`,
    );
    if (descends && item.isFolder) await show(call, inListingOrder(call, await call.children(item)), true);
  });
}

const orHome = ({ paths }: Call) => (paths.length > 0 ? paths : ["."]);

export const ls: FsCommand = {
  usage: "[-C] [-d] [-h] [-R] [-t] [-S] [-r] [<path> ...]",
  least: 0,
  async run(call) {
    const { flags } = call;
    await call.each(await call.existing(orHome(call)), async (item) => {
      if (!item.isFolder || flags.has("d")) return show(call, [item], false);
      const children = inListingOrder(call, await call.children(item));
      if (children.length > 0 && !flags.has("R") && !flags.has("C"))
        await call.write(`Found ${children.length} items\n`);
      await show(call, children, flags.has("R"));
    });
  },
};

async function bytesWithin(call: Call, item: Item): Promise<number> {
  let bytes = item.bytes;
  if (item.isFolder) for (const child of await call.children(item)) bytes += await bytesWithin(call, child);
  return bytes;
}

export const du: FsCommand = {
  usage: "[-s] [-h] [<path> ...]",
  least: 0,
  async run(call) {
    const [sizes, names]: string[][] = [[], []];
    await call.each(await call.existing(orHome(call)), async (named) => {
      for (const item of named.isFolder && !call.flags.has("s") ? await call.children(named) : [named]) {
        sizes.push(shownSize(call, await bytesWithin(call, item)));
        names.push(item.name);
      }
    });
    const width = widest(sizes);
    // The second size counts all replicas, of which there is one.
    await call.write(sizes.map((size, row) => `${`${size.padEnd(width)}  `.repeat(2)}${names[row]}\n`).join(""));
  },
};

const TESTS: Record<string, (item: Item) => boolean> = {
  e: () => true,
  d: (item) => item.isFolder,
  f: (item) => !item.isFolder,
  s: (item) => item.bytes > 0,
  z: (item) => item.bytes === 0,
};

export const test: FsCommand = {
  usage: "-e | -d | -f | -s | -z <path>",
  least: 1,
  most: 1,
  async run(call) {
    const [[flag, another], [path]] = [[...call.flags], call.paths];
    if (!flag || another) throw new ArgumentError(flag ? "Only one test flag is allowed" : "No test flag given");
    // A pattern without a match is reported, but a plain name that is missing is only a no.
    const isPlain = (await namesMatching(path))[0] === path;
    const items = isPlain ? [itemNamed(path)] : await call.existing();
    if (!items.every((item) => item.stats && TESTS[flag](item))) call.hasFailed = true;
  },
};

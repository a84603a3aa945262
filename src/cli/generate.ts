import { isKind, KEY_RANGES, KINDS, type Kind } from "../benchmark/kinds.ts";
import { MAX_SEED } from "../benchmark/random.ts";
import type { Shape } from "../benchmark/shape.ts";
import { UsageError } from "../core/errors.ts";
import { interruptible } from "../core/interruptible.ts";
import { count, type Parsed, size, text } from "../core/options.ts";
import { MIB, parseCount } from "../core/units.ts";
import type { Command } from "./command.ts";

const HELP = `Examples:
  mapfold generate access --size 1G -o access.log
  mapfold generate graph --rows 1000000 -o edges.tsv
  mapfold generate text --size 10M --seed 7 | mapfold wordcount --top 10

Usage: mapfold generate KIND [options]

Writes test data, in whole lines. The same options give the same bytes.

Kinds:
${Object.entries(KINDS)
  .map(([kind, about]) => `  ${kind.padEnd(16)}${about}`)
  .join("\n")}`;

const OPTIONS = {
  size: size("How much to write [10M]"),
  rows: count("Write exactly N records instead, not counting a header", 1, Number.MAX_SAFE_INTEGER),
  keys: count("How many nodes, clusters, users or URLs to draw from", 1),
  seed: count("Another seed gives other data [1]", 0, MAX_SEED),
  output: text("A new file to write, instead of stdout", "o"),
};

export const generateCommand: Command<typeof OPTIONS> = {
  name: "generate",
  describe: "Write reproducible test data",
  help: HELP,
  options: OPTIONS,
  async run(options, [kind, extra]) {
    const { seed = 1, output } = options;
    if (kind === undefined || !isKind(kind)) {
      const problem = kind === undefined ? "name a kind of data" : `there is no kind "${kind}"`;
      throw new UsageError(`${problem}; the kinds are ${Object.keys(KINDS).join(", ")}`);
    }
    if (extra !== undefined) throw new UsageError(`generate takes one kind; to write a file, use -o ${extra}`);
    const { generate } = await import("../benchmark/generate.ts");
    const { writeToNewFile, writeToStream } = await import("../benchmark/write-generated.ts");
    const blocks = generate(kind, shapeOf(kind, options), seed);
    if (output === undefined) await writeToStream(blocks, process.stdout);
    else await interruptible((signal) => writeToNewFile(blocks, output, signal));
  },
};

function shapeOf(kind: Kind, { size: sizeBytes, rows, keys }: Parsed<typeof OPTIONS>): Shape {
  if (sizeBytes !== undefined && rows !== undefined) throw new UsageError("give --size or --rows, not both");
  const length = rows === undefined ? { sizeBytes: sizeBytes ?? 10 * MIB } : { rows };
  if (keys === undefined) return length;
  const range = KEY_RANGES[kind];
  if (!range) throw new UsageError(`--keys is only for these kinds: ${Object.keys(KEY_RANGES).join(", ")}`);
  return { ...length, keys: parseCount("--keys", keys, ...range) };
}

import { isKind, KINDS } from "../benchmark/kinds.ts";
import { MAX_SEED } from "../benchmark/random.ts";
import { UsageError } from "../core/errors.ts";
import { interruptible } from "../core/interruptible.ts";
import { count, size, text } from "../core/options.ts";
import { MIB } from "../core/units.ts";
import type { Command } from "./command.ts";

const HELP = `Examples:
  mapfold generate access --size 1G -o access.log
  mapfold generate text --size 10M --seed 7 | mapfold wordcount --top 10

Usage: mapfold generate KIND [options]

Writes test data, in whole lines. The same kind, size and seed give the same bytes.

Kinds:
${Object.entries(KINDS)
  .map(([kind, about]) => `  ${kind.padEnd(16)}${about}`)
  .join("\n")}`;

const OPTIONS = {
  size: size("How much to write [10M]"),
  seed: count("Another seed gives other data [1]", 0, MAX_SEED),
  output: text("A new file to write, instead of stdout", "o"),
};

export const generateCommand: Command<typeof OPTIONS> = {
  name: "generate",
  describe: "Write seeded test data",
  help: HELP,
  options: OPTIONS,
  async run({ size: bytes = 10 * MIB, seed = 1, output }, [kind, extra]) {
    if (kind === undefined || !isKind(kind)) {
      const problem = kind === undefined ? "name a kind of data" : `there is no kind "${kind}"`;
      throw new UsageError(`${problem}; the kinds are ${Object.keys(KINDS).join(", ")}`);
    }
    if (extra !== undefined) throw new UsageError(`generate takes one kind; to write a file, use -o ${extra}`);
    const { generate } = await import("../benchmark/generate.ts");
    const { writeToNewFile, writeToStream } = await import("../benchmark/write-generated.ts");
    const blocks = generate(kind, bytes, seed);
    if (output === undefined) await writeToStream(blocks, process.stdout);
    else await interruptible((signal) => writeToNewFile(blocks, output, signal));
  },
};

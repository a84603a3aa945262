import type { CommandModule } from "yargs";
import { UsageError } from "../core/errors.ts";
import { parseCount, parseSize } from "../core/units.ts";
import { isKind, KINDS } from "../measure/kinds.ts";
import { interruptible } from "../core/interruptible.ts";

const HELP = `Examples:
  mapfold generate access --size 1G -o access.log
  mapfold generate text --size 10M --seed 7 | mapfold wordcount --top 10

Usage: mapfold generate KIND [options]

Writes test data, in whole lines. The same kind, size and seed give the same bytes.

Kinds:
${Object.entries(KINDS)
  .map(([kind, about]) => `  ${kind.padEnd(16)}${about}`)
  .join("\n")}`;

interface GenerateArguments {
  kind?: string;
  size: string;
  seed: string;
  output?: string;
}

export const generateCommand: CommandModule<object, GenerateArguments> = {
  command: "generate [kind]",
  describe: "Write seeded test data",
  builder: (yargs) =>
    yargs
      .usage(HELP)
      .positional("kind", { type: "string", describe: "One of the kinds above" })
      .options({
        size: { type: "string", default: "10M", requiresArg: true, describe: "How much to write" },
        seed: { type: "string", default: "1", requiresArg: true, describe: "Another seed gives other data" },
        output: { type: "string", alias: "o", requiresArg: true, describe: "A new file to write, instead of stdout" },
      }),
  async handler({ _: [, extra], kind, size, seed, output }) {
    if (kind === undefined || !isKind(kind)) {
      const problem = kind === undefined ? "name a kind of data" : `there is no kind "${kind}"`;
      throw new UsageError(`${problem}; the kinds are ${Object.keys(KINDS).join(", ")}`);
    }
    if (extra !== undefined) throw new UsageError(`generate takes one kind; to write a file, use -o ${extra}`);
    const { generate } = await import("../measure/generate.ts");
    const { MAX_SEED } = await import("../measure/random.ts");
    const { writeToNewFile, writeToStream } = await import("../measure/write-generated.ts");
    const blocks = generate(kind, parseSize("--size", size), parseCount("--seed", seed, 0, MAX_SEED));
    if (output === undefined) await writeToStream(blocks, process.stdout);
    else await interruptible((signal) => writeToNewFile(blocks, output, signal));
  },
};

// What a job's classes and settings say about its lines, keys and files.
import { UsageError } from "../../core/errors.ts";
import type { Configuration } from "./configuration.ts";
import { parseKeySpecs, WHOLE_KEY } from "./key-specs.ts";
import type { Command, Cutting, Joining, KeyFields, Partitioning } from "./spec.ts";

const TAB = "\t";
const HADOOP_PACKAGE = /^org\.apache\.hadoop\.([a-z]+\.)+/;

export function shortClassName(name: string): string {
  return name.trim().replace(HADOOP_PACKAGE, "");
}

/** The short name of the class that a setting names, which must be a known one. */
export function classOf<Name extends string>(
  configuration: Configuration,
  setting: string,
  what: string,
  known: readonly Name[],
): Name | undefined {
  const name = configuration.text(setting);
  const found = known.find((each) => name !== undefined && each === shortClassName(name));
  if (name !== undefined && !found)
    throw new UsageError(`the ${what} ${name} is not supported\nThese are: ${known.join(", ")}.`);
  return found;
}

function isKeyOnly(configuration: Configuration, pipe: string): boolean {
  const protocol = configuration.text(pipe)?.toLowerCase();
  if (protocol === "rawbytes" || protocol === "typedbytes")
    throw new UsageError(`the protocol ${protocol} is not supported\nThese are: text, keyonlytext.`);
  return protocol === "keyonlytext";
}

export function pipesOf(configuration: Configuration, phase: "map" | "reduce"): Pick<Command, "stdin" | "stdout"> {
  const separatorOf = (pipe: string) => configuration.text(`${pipe}.field.separator`) ?? TAB;
  const [input, output] = [`stream.${phase}.input`, `stream.${phase}.output`];
  return {
    stdin: isKeyOnly(configuration, input) ? "key" : { separator: separatorOf(input) },
    stdout: {
      separator: separatorOf(output),
      keyFields: isKeyOnly(configuration, output)
        ? 0
        : configuration.count(`stream.num.${phase}.output.key.fields`, 1, 1, 2 ** 31 - 1),
    },
  };
}

/** Only the first character of the separator counts. */
export function keyValueCutting(configuration: Configuration): Cutting {
  const [separator] = configuration.text("mapreduce.input.keyvaluelinerecordreader.key.value.separator") ?? TAB;
  return { separator, keyFields: 1 };
}

/** `last` is the command whose pairs get to the part files. */
export function outputJoining(configuration: Configuration, last: Command | undefined): Joining {
  if (last?.stdout.keyFields === 0) return "key";
  return { separator: configuration.text("mapreduce.output.textoutputformat.separator") ?? TAB };
}

function keyFieldsOf(configuration: Configuration, setting: string): KeyFields | undefined {
  const specs = parseKeySpecs(setting, configuration.text(setting));
  const separator = configuration.text("mapreduce.map.output.key.field.separator") ?? TAB;
  return specs.length > 0 ? { separator, specs } : undefined;
}

/** `hasOffsets`: the keys are the offsets of lines, which Hadoop holds as numbers. */
export function partitioningOf(configuration: Configuration, hasOffsets: boolean): Partitioning {
  const name = classOf(configuration, "mapred.partitioner.class", "partitioner", [
    "HashPartitioner",
    "KeyFieldBasedPartitioner",
  ]);
  if (name !== "KeyFieldBasedPartitioner") return hasOffsets ? "long" : "text";
  const setting = "mapreduce.partition.keypartitioner.options";
  const leadingFields = configuration.count("num.key.fields.for.partition", 0);
  if (leadingFields > 0) configuration.set(setting, `-k1,${leadingFields}`);
  return keyFieldsOf(configuration, setting) ?? "string";
}

export function orderOf(configuration: Configuration, hasOffsets: boolean): KeyFields | undefined {
  // Grouping makes no difference to a command, which gets each line with its own key.
  classOf(configuration, "mapreduce.job.output.group.comparator.class", "comparator", ["KeyFieldBasedComparator"]);
  if (classOf(configuration, "mapreduce.job.output.key.comparator.class", "comparator", ["KeyFieldBasedComparator"]))
    return keyFieldsOf(configuration, "mapreduce.partition.keycomparator.options");
  return hasOffsets ? { separator: TAB, specs: [{ ...WHOLE_KEY, numeric: true }] } : undefined;
}

export function compressionOf(configuration: Configuration): "gzip" | "deflate" | undefined {
  const setting = "mapreduce.output.fileoutputformat.compress";
  if (!configuration.flag(setting)) return undefined;
  const codec = classOf(configuration, `${setting}.codec`, "codec", ["GzipCodec", "DefaultCodec", "DeflateCodec"]);
  return codec === "GzipCodec" ? "gzip" : "deflate";
}

// What the name of a `--to` file says about its content.
import { UsageError } from "../core/errors.ts";
import { isUrl } from "../core/paths.ts";
import { OUTPUT_FORMATS, type OutputForm, type OutputFormatId } from "./formats.ts";

const IDS = Object.keys(OUTPUT_FORMATS) as OutputFormatId[];

export function formByEnding(name: string): Pick<OutputForm, "format" | "compress"> | undefined {
  const [, ending, gz] = /\.([a-z]+?)(\.gz)?$/.exec(name.toLowerCase()) ?? [];
  const format = ending && IDS.find((id) => OUTPUT_FORMATS[id].ending === ending);
  if (!format || (gz && OUTPUT_FORMATS[format].isConverted)) return undefined;
  return { format, compress: gz ? "gzip" : undefined };
}

interface OutputOptions {
  output?: string;
  outputFormat?: OutputFormatId;
  compress?: "gzip";
  spark?: string;
}

/** Refuses the options that don't go with the file. */
export function formOfFile(name: string, { output, outputFormat, compress, spark }: OutputOptions) {
  const form = formByEnding(name);
  if (!form) {
    throw new UsageError(
      `--to takes the format from the file's ending, and "${name}" has none that it knows\n` +
        "End it with .tsv, .csv, .jsonl or .txt, each with or without .gz, or with .parquet or .svg.",
    );
  }
  const refusals: [unknown, string][] = [
    [output !== undefined, "--to writes one file and --output a folder, so leave out either"],
    [
      outputFormat !== undefined && outputFormat !== form.format,
      `--to takes the format from the file's ending, so leave out --output-format ${outputFormat}`,
    ],
    [compress && !form.compress, "--to compresses a text file whose name ends with .gz, so leave out --compress"],
    [
      spark !== undefined,
      "--to writes its file on this machine's workers, so it does not go with --spark\n" +
        "Use --output DIR, or send stdout to a file, with --output-format and --compress.",
    ],
    [isUrl(name), `--to writes a file on this machine, which ${name} is not`],
  ];
  for (const [applies, message] of refusals) if (applies) throw new UsageError(message);
  return { outputFormat: form.format, compress: form.compress, header: true };
}

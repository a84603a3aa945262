// The options of a run that only a job file, or a job given as code, takes.
import { UsageError } from "../../core/errors.ts";
import { assignments, libraryOnly, type Many, type Option, type Parsed, repeated, text } from "../../core/options.ts";
import { JOB_FORMAT_OPTIONS } from "../../job/formats.ts";
import { CHOOSING_OPTIONS } from "../../query/options.ts";

/** The paths of each of a job's named inputs. */
export type NamedPaths = Readonly<Record<string, Many>>;

export const JOB_FILE_OPTIONS = {
  params: { ...assignments("name=value sets context.params.name; repeatable", "D"), flag: "define" },
  /** For `context.data`: anything that `structuredClone` can copy. */
  data: libraryOnly<unknown>("a value", () => true),
  dataFile: { ...text("A JSON file, which the job reads as context.data"), flag: "data" },
  ...CHOOSING_OPTIONS,
  ...JOB_FORMAT_OPTIONS,
};

export type JobOptions = Parsed<typeof JOB_FILE_OPTIONS> & { namedPaths?: NamedPaths };

const NAMED_PATH = repeated("name=PATH, for a job with named inputs; repeat for each", (written, flag) => {
  const [, name, path] = /^([^=]+)=(.+)$/s.exec(written) ?? [];
  if (!name) throw new UsageError(`${flag} needs name=PATH, not "${written}"\nA path without a name needs no option.`);
  return { name, path };
});

/** How the command line names inputs. A name that comes again gets a further path. */
export const NAMED_PATHS_OPTION: Option<Many, NamedPaths> = {
  ...NAMED_PATH,
  flag: "input",
  parse(given, flag) {
    const paths = new Map<string, string[]>();
    for (const { name, path } of NAMED_PATH.parse(given, flag)) paths.set(name, [...(paths.get(name) ?? []), path]);
    return Object.fromEntries(paths);
  },
};

export function isNamed(input: unknown): input is NamedPaths {
  return typeof input === "object" && input !== null && !Array.isArray(input);
}

/** How the library does. */
export const JOB_INPUT_OPTION = libraryOnly<Many | NamedPaths>(
  "a path, an array of paths, or an object with either for each named input",
  (input) => (isNamed(input) ? Object.values(input) : [input]).flat().every((path) => typeof path === "string"),
);

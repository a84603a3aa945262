// What a job is to the coordinator: a plan of steps, each plain data.
import type { RecordPlace } from "../../core/errors.ts";
import type { CountersBefore, Scheduled } from "../../core/schedule.ts";
import type { Stats } from "../../core/stats.ts";
import type { InputFormats } from "../../formats/spec.ts";
import type { Input, Inputs, Split } from "../../input/input.ts";
import type { OutputFormat, OutputFormatId } from "../../output/formats.ts";
import type { ResultShape } from "../../output/shape.ts";
import type { Ahead } from "./ahead.ts";
import type { Place } from "./task.ts";

export type ProgramFiles = Record<string, string>;

/** Names one of the programs that a worker can load, with that program's own options. */
export interface ProgramSpec<Options = unknown> {
  name: string;
  options: Options;
  /**
   * The paths of the files that it reads besides its input, each under a name of the program's choosing. A back end
   * that runs tasks elsewhere copies them there and changes the paths, so the program must take them from here.
   * A path may be a folder's, and one that lies within such a folder stays there.
   */
  files?: ProgramFiles;
}

/** A map task that a plan lays down itself. */
export interface FixedTask {
  splits: Split[];
  /** Where its first record begins, if the plan knows. */
  knownStart?: number;
  /** Tells it from the other tasks. Without reducers, it writes the part of this number. */
  number: number;
}

/** How a step's part files differ from the usual. */
export interface PartFiles {
  /** `part-00000`, without the letter of the phase. */
  plainNames?: boolean;
  /** A part without rows gets no file. */
  lazy?: boolean;
  /** Each is one zlib stream, named `.deflate`. */
  deflate?: boolean;
}

/** A program that is given a round's `counters` among its options, and whose description says whether the loop ends. */
export type UntilTest = ProgramSpec<object>;

/** How a step maps one group of its inputs. `options` take the place of its program's. */
export interface GroupMapping extends Pick<Step, "formats" | "expectedFields" | "timeWindow"> {
  group: number;
  options: unknown;
}

/** One round of map and reduce. Each step but the last hands its parts to the next as input. */
export interface Step extends Scheduled<UntilTest> {
  program: ProgramSpec;
  formats: InputFormats;
  /** For inputs that come in groups: in the order in which their values reach the reducers. */
  groups?: GroupMapping[];
  /** The regular expressions that its operators match, which are planned along with those of the formats. */
  regexes?: string[];
  /** The number of parts. With 0 there is no shuffle, and what the map tasks write is the one part. */
  reducers: number;
  /**
   * never: one task reduces a whole partition. anywhere: several may share it, by key ranges.
   * into-parts: there is one partition, and its key ranges become the parts. into-whole-parts: the same, and one task
   * reduces each part.
   */
  cut: "never" | "anywhere" | "into-parts" | "into-whole-parts";
  /** The names of the output's columns, if they are known beforehand. */
  columns?: string[];
  /** What else is known of them. */
  shape?: ResultShape;
  /** Its records are in the output's format already, so they are written as `text`. */
  writesText?: boolean;
  /** The input's header goes on top of the output. */
  keepsHeader?: boolean;
  /** Fields that some record must have. */
  requiredFields?: string[];
  /** Fields that records may lack. The user is told if all do. */
  expectedFields?: string[];
  /** The map side keeps up with gzip on one thread, so handing the bytes to other threads would only cost. */
  light?: boolean;
  /**
   * A single record may take long, so workers should share even a few, if the description of `sharingTest` is true.
   * That program is loaded only once the step has proved slow.
   */
  slowRecords?: { sharingTest: ProgramSpec };
  /** Its mapper may emit once for each task, so the result may show how the input was cut. */
  emitsPerTask?: boolean;
  /** The very object among the program's options that has `--since` and `--until`. See `Basis.times`. */
  timeWindow?: { since?: string; until?: string };
  /** Only the tops of the inputs with these indexes are wanted. A pipe can only be the last of them. */
  topOnly?: number[];
  /** For a streamed step: it ends after so many rows. Its mapper must keep to `MapTask.limit`. */
  limit?: number;
  /** The map tasks, in input order, for a program that can tell how its input was cut. Each runs whole. */
  fixedTasks?: FixedTask[];
  /**
   * The kernel memory that each worker holds for this step besides its usual work, such as a lookup table. Fewer
   * workers run if that is needed to make room for it. It must be an amount that `Planning.workersHolding` allows.
   * Threads may be replaced between any two tasks, so a task must be able to build again what it holds.
   */
  heldBytes?: number;
  /** Filled in when it starts, unless it is the first. */
  countersBefore?: CountersBefore;
  partFiles?: PartFiles;
  /** In place of `--attempts`. */
  attempts?: { map: number; reduce: number };
}

/** The step as its tasks get it: without the list of them all, which would be copied for each. */
export function stepForTasks(step: Step): Step {
  return { ...step, fixedTasks: undefined };
}

/** Whether its rows are written while it still reads. */
export function isStreamed({ reducers, fixedTasks, topOnly }: Step): boolean {
  return reducers === 0 && !fixedTasks && !topOnly;
}

export function hasRangesAsParts({ cut }: Step): boolean {
  return cut === "into-parts" || cut === "into-whole-parts";
}

export function partitionsOf(step: Step): number {
  return hasRangesAsParts(step) ? 1 : step.reducers;
}

/** What the coordinator offers a job that is making its plan. */
export interface Planning {
  /** From `--reducers`. */
  reducers: number | undefined;
  outputFormat: OutputFormatId;
  /** The result is the file of `--to`. */
  isToFile: boolean;
  encoding: string | undefined;
  /** With --cache. The first step's results can be kept only if no step runs ahead of it. */
  isCached?: boolean;
  /** The plan may rest on a guess that its tasks check. After a `WrongGuess`, the job is planned again without this. */
  mayGuess?: boolean;
  /** A folder that lasts as long as the job. */
  scratch: string;
  /** The tasks run on other machines, which get only the programs' `files`, and mapfold as an installed package. */
  isRemote?: boolean;
  inputs: Inputs;
  /** Aborted when the job is stopped. */
  signal?: AbortSignal;
  /**
   * The name and the first lines of that input, or else of the first that has any. A streamed step makes do with less
   * of a slow pipe.
   */
  head(how?: { input?: Input; isStreamed?: boolean }): Promise<{ name: string; text: string }>;
  /** Much less of an input's text, or none, at much less cost. */
  opening(input: Input): Promise<string> | string;
  /** The name of the first input that is not empty. */
  firstName: string;
  /**
   * How many workers would run a step with these `heldBytes`. It is 0 if not even one has the room, which depends on
   * the memory cap and not on the number of cores.
   */
  workersHolding(heldBytes: number): number;
  /** Loads a program in a worker, and returns its `description`. */
  describe(program: ProgramSpec): Promise<unknown>;
  /** Only where the tasks run on this machine. */
  ahead?(): Promise<Ahead>;
}

/** All that the job's result may depend on, besides mapfold. The paths are absolute and sorted. */
export interface JobContents {
  /** Its own modules, JSON, add-ons and tsconfig files, and the files and folders that its code or `-D` names. */
  files: string[];
  /** The folders of the packages that it imports, and of those that they need. */
  packages: string[];
  /** The text of its own modules. */
  code: string;
  /** It works out the name of a module as it runs, so the lists may lack some of its code. */
  hasUnnamedCode: boolean;
}

/** A command or a job file, as the engine runs it. */
export interface PlannedJob {
  name: string;
  defaultOutputFormat?: OutputFormat;
  /** Its rows can't be read without the names of their columns, so `--header` is implied. */
  needsHeader?: boolean;
  /** The user's files that it reads besides the inputs. No option may write over them. */
  protectedFiles?: string[];
  /** It runs the user's code or programs, so its pace can't be told from the size of its input. */
  runsOwnCode?: boolean;
  /** Memory that making the plan takes in the coordinator. */
  planningBytes?: number;
  /** The names of its inputs, if they come in several lists. A file may be in more than one. */
  inputGroups?: string[][];
  /** Comes before the plan, and before archives are opened. It returns the groups whose files it wants as stored. */
  load?(tools: Pick<Planning, "scratch" | "isRemote" | "describe">): Promise<number[]>;
  plan(planning: Planning): Promise<Step[]>;
  /** Gets the `summary` of each map task that has one, in input order. `recordAt` resolves a place within that task. */
  takeSummary?(summary: unknown, recordAt: (place: Place) => RecordPlace): void;
  /** For a job that has code of its own, once it is loaded. */
  contents?(): JobContents;
  /** Changes the statistics before anyone sees them. */
  amendStats?(stats: Stats): void;
}

// Turns what a Hadoop Streaming command line asks for into a job for the engine.
import { randomInt } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { MAX_REDUCERS } from "../../core/limits.ts";
import { leadsToHdfsFolder } from "../../core/paths.ts";
import { ownSearchPath } from "../../core/platform/processes.ts";
import type { PlannedJob, Step } from "../../engine/task/step.ts";
import { forAllInputs } from "../../formats/spec.ts";
import { hdfsRoot, outputInHdfs } from "../../input/hdfs.ts";
import { findCommand, listShipment, type ProgramPlaces, ship } from "./commands.ts";
import { asVariables, type Configuration } from "./configuration.ts";
import { groupCounters } from "./counters.ts";
import { inputNames, listFiles } from "./inputs.ts";
import { localPath, qualified, uriList, uriOf } from "./names.ts";
import {
  classOf,
  compressionOf,
  keyValueCutting,
  orderOf,
  outputJoining,
  partitioningOf,
  pipesOf,
  shortClassName,
} from "./protocol.ts";
import type { StreamingSpec } from "./spec.ts";
import { INPUT_FORMATS, planTasks, recordDelimiterOf } from "./splits.ts";
import { IO_ERROR, SubmitError } from "./submit-error.ts";

const HADOOP_ATTEMPTS = 4;
const HADOOP_TIMEOUT_MS = 600_000;
/** No command could start with a variable much longer than this, on Windows least of all. */
const MAX_INPUT_LIST_LENGTH = 30_000;

export interface StreamingRequest {
  /** Each may be a list with commas. */
  inputs: string[];
  output: string;
  mapper?: string;
  combiner?: string;
  reducer?: string;
  files: string[];
  cacheFiles: string[];
  variables: Record<string, string>;
  lazyOutput: boolean;
  /** With what the other flags stand for. */
  configuration: Configuration;
  /** mapfold's own options. They win over settings. */
  own: { attempts?: number; splitSize?: number; taskTimeout?: number; overwrite?: boolean };
}

export interface Submission {
  job: PlannedJob;
  options: { input: string[]; output: string; compress?: "gzip"; taskTimeout: number; marksSuccess: boolean };
}

/** The command for a role, unless it is to pass pairs on unchanged. */
function commandText(request: StreamingRequest, role: "mapper" | "combiner" | "reducer"): string | undefined {
  const named = request.configuration.text(`mapred.${role}.class`);
  const text = request[role] ?? named;
  const identity = role === "mapper" ? "IdentityMapper" : "IdentityReducer";
  return text !== undefined && shortClassName(text) === identity ? undefined : text;
}

function variablesOf(configuration: Configuration): Record<string, string> {
  const setting = "stream.jobconf.truncate.limit";
  const limit = configuration.text(setting) === "-1" ? Infinity : configuration.count(setting, Number.MAX_SAFE_INTEGER);
  return asVariables(configuration.entries().map(([name, value]) => [name, value.slice(0, limit)]));
}

/** Checks all that can be checked without a scratch folder. The job's plan then ships the files and finds the programs. */
export async function submit(request: StreamingRequest): Promise<Submission> {
  const { configuration, own, variables } = request;
  const [mapper, combiner, reducer] = (["mapper", "combiner", "reducer"] as const).map((role) =>
    commandText(request, role),
  );
  const reducers = reducer === "NONE" ? 0 : configuration.count("mapreduce.job.reduces", 1, 0, MAX_REDUCERS);
  const isAggregate = reducer?.toLowerCase() === "aggregate";
  const format =
    classOf(configuration, "mapred.input.format.class", "input format", INPUT_FORMATS) ?? "TextInputFormat";
  classOf(configuration, "mapred.output.format.class", "output format", ["TextOutputFormat"]);
  const input = format === "KeyValueTextInputFormat" ? keyValueCutting(configuration) : undefined;
  const hasOffsets = mapper === undefined && !input;
  const [partitioning, order] = [partitioningOf(configuration, hasOffsets), orderOf(configuration, hasOffsets)];
  const [mapPipes, reducePipes] = [pipesOf(configuration, "map"), pipesOf(configuration, "reduce")];
  if (configuration.flag("stream.map.input.ignoreKey", format === "TextInputFormat")) mapPipes.stdin = "value";
  const compression = compressionOf(configuration);
  configuration.refuseUnsupported();

  const cacheFiles = request.cacheFiles.map((name) => qualified(name, configuration));
  const shipment = await listShipment(request.files, cacheFiles);
  const outputName = qualified(request.output, configuration);
  const output = leadsToHdfsFolder(outputName) ? outputInHdfs(outputName) : localPath(outputName);
  if (!own.overwrite && existsSync(output)) {
    throw new SubmitError(
      IO_ERROR,
      `Output directory ${uriOf(outputName)} already exists\nName another -output, or replace an earlier result with --overwrite.`,
    );
  }
  const names = inputNames(request.inputs, configuration);
  const inputs = await listFiles(names, configuration);
  const recordDelimiter = recordDelimiterOf(format, configuration);
  const fixedTasks = planTasks(inputs, format, configuration, own.splitSize);
  const inputList = uriList(names);
  if (inputList.length <= MAX_INPUT_LIST_LENGTH)
    configuration.set("mapreduce.input.fileinputformat.inputdir", inputList);
  configuration.set("mapreduce.job.maps", String(fixedTasks.length));
  configuration.set("mapreduce.job.reduces", String(reducers));
  configuration.set("mapreduce.output.fileoutputformat.outputdir", uriOf(outputName));

  const specFor = (places: ProgramPlaces): StreamingSpec => {
    const mayStopReading = configuration.text("stream.minRecWrittenToEnableSkip_") === "0";
    const mapping =
      mapper === undefined ? undefined : { ...findCommand("mapper", mapper, places), ...mapPipes, mayStopReading };
    const [combining, reducing] = (
      [
        ["combiner", combiner],
        ["reducer", reducer],
      ] as const
    ).map(([role, text]) =>
      text === undefined || reducers === 0 || isAggregate
        ? undefined
        : { ...findCommand(role, text, places), ...reducePipes, mayStopReading: false },
    );
    return {
      input,
      mapper: mapping,
      combiner: combining,
      reducer: isAggregate ? "aggregate" : reducing,
      partitioning,
      order,
      output: outputJoining(configuration, reducing ?? (isAggregate && reducers > 0 ? undefined : mapping)),
      exitMatters: configuration.flag("stream.non.zero.exit.is.failure", true),
      reporterPrefix: configuration.text("stream.stderr.reporter.prefix") ?? "reporter:",
      shipped: places.shipped,
      hdfsRoot: names.some(leadsToHdfsFolder) ? hdfsRoot() : undefined,
      jobId: `local${randomInt(2 ** 31)}_0001`,
      settingVariables: variablesOf(configuration),
      commandVariables: variables,
    };
  };
  const attemptsOf = (phase: string) =>
    own.attempts ?? configuration.count(`mapreduce.${phase}.maxattempts`, HADOOP_ATTEMPTS, 1);
  const step: Omit<Step, "program"> = {
    formats: forAllInputs({ format: "lines", recordDelimiter, keepsBytes: true }),
    reducers,
    // A command must see all of its part.
    cut: reducer === undefined || isAggregate ? "anywhere" : "never",
    fixedTasks,
    partFiles: { plainNames: true, lazy: request.lazyOutput, deflate: compression === "deflate" },
    attempts: { map: attemptsOf("map"), reduce: attemptsOf("reduce") },
  };
  return {
    job: {
      name: configuration.text("mapreduce.job.name") ?? "streaming",
      protectedFiles: [...shipment.values()],
      runsOwnCode: true,
      amendStats: groupCounters,
      async plan({ scratch }) {
        const shipped = shipment.size > 0 ? join(scratch, "shipped") : undefined;
        if (shipped) ship(shipment, shipped);
        const options = specFor({ shipment, shipped, searchPath: variables.PATH ?? ownSearchPath() });
        return [{ ...step, program: { name: "streaming", options } }];
      },
    },
    options: {
      input: inputs.map(({ path }) => path),
      output,
      compress: compression === "gzip" ? compression : undefined,
      taskTimeout: own.taskTimeout ?? (configuration.count("mapreduce.task.timeout", HADOOP_TIMEOUT_MS) || Infinity),
      marksSuccess: configuration.flag("mapreduce.fileoutputcommitter.marksuccessfuljobs", true),
    },
  };
}

// The folders and the environment of one attempt's commands.
import { mkdirSync, readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { JobCodeError } from "../../core/errors.ts";
import { onScratch } from "../../core/files.ts";
import { linkOrCopy, removeFolder } from "../../core/platform/file-system.ts";
import { fileUri } from "../../core/platform/names.ts";
import { temporaryFolderVariables } from "../../core/platform/processes.ts";
import type { TaskContext } from "../../engine/task/task-context.ts";
import { hdfsUri } from "../../input/hdfs.ts";
import { asVariables } from "./configuration.ts";
import type { StreamingSpec } from "./spec.ts";
import { lengthOf } from "./splits.ts";

function inputUri(path: string, hdfsRoot: string | undefined): string {
  return hdfsRoot !== undefined && path.startsWith(join(hdfsRoot, sep)) ? hdfsUri(path, hdfsRoot) : fileUri(path);
}

function taskVariables(
  { task, attempt }: TaskContext,
  { jobId, hdfsRoot }: StreamingSpec,
  outputFolder: string,
): Record<string, string> {
  const split = task.kind === "map" ? task.splits[0] : undefined;
  const number = task.kind === "map" ? task.number! : task.part;
  const taskId = `${jobId}_${task.kind[0]}_${String(number).padStart(6, "0")}`;
  return asVariables(
    Object.entries({
      "mapreduce.job.id": `job_${jobId}`,
      "mapreduce.task.id": `task_${taskId}`,
      "mapreduce.task.attempt.id": `attempt_${taskId}_${attempt.number - 1}`,
      "mapreduce.task.partition": number,
      "mapreduce.task.ismap": task.kind === "map",
      "mapreduce.task.output.dir": fileUri(outputFolder),
      ...(split && {
        "mapreduce.map.input.file": inputUri(split.input.path, hdfsRoot),
        "mapreduce.map.input.start": split.start,
        "mapreduce.map.input.length": lengthOf(split),
      }),
    }),
  );
}

export class Workplace {
  readonly context: TaskContext;
  readonly spec: StreamingSpec;
  /** With shipped files, a folder of the attempt's own that has links to them. Otherwise the user's. */
  readonly cwd: string | undefined;
  readonly env: NodeJS.ProcessEnv;
  readonly #outputFolder: string;

  constructor(context: TaskContext, spec: StreamingSpec) {
    this.context = context;
    this.spec = spec;
    const tmp = this.#newFolder();
    context.onClose(() => removeFolder(tmp));
    this.#outputFolder = this.#newFolder();
    const { shipped } = spec;
    if (shipped) {
      const cwd = (this.cwd = this.#newFolder());
      context.onClose(() => removeFolder(cwd));
      onScratch(cwd, () => readdirSync(shipped).forEach((name) => linkOrCopy(join(shipped, name), join(cwd, name))));
    }
    this.env = {
      ...process.env,
      ...spec.settingVariables,
      ...taskVariables(context, spec, this.#outputFolder),
      HADOOP_ROOT_LOGGER: "",
      PWD: this.cwd ?? process.cwd(),
      ...temporaryFolderVariables(tmp),
      ...spec.commandVariables,
    };
  }

  #newFolder(): string {
    const path = this.context.newPath();
    onScratch(path, () => mkdirSync(path));
    return path;
  }

  /** Hands over the files that the commands have put in the task's output folder. */
  finish(): void {
    const folder = this.#outputFolder;
    const names = onScratch(folder, () => readdirSync(folder));
    const taken = names.find((name) => /^part-\d{5}/.test(name));
    if (taken)
      throw new JobCodeError(
        `a command wrote ${taken} to its task's output folder, but that name is for the job's parts`,
      );
    if (names.length > 0) this.context.extraFolder = folder;
  }
}

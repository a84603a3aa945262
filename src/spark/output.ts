// The job's folders on Hadoop's file systems: one for the work, and the output, which appears whole by a rename.
import { randomUUID } from "node:crypto";
import { realpathSync } from "node:fs";
import { posix } from "node:path";
import { checkReplacedEntry, checkReplacing, holdsInput } from "../output/overwriting.ts";
import type { Driver } from "./driver.ts";
import type { FileStatus, HadoopFiles, StoredFile } from "./hadoop-files.ts";
import { localPathOf } from "./inputs.ts";

/** Elsewhere, as on S3, a rename may copy file after file, so each part is moved only once, straight to its place. */
const RENAMES_AT_ONCE = /^(file|hdfs|webhdfs|swebhdfs):/;

/** Its name starts with a dot, so no job takes it for input. The driver removes it when it ends. */
export async function makeWorkFolder(driver: Driver, files: HadoopFiles, parent: string): Promise<string> {
  const path = await files.locate(`${parent.replace(/\/$/, "")}/.mapfold-spark-${randomUUID()}`);
  await driver.call({ op: "own", path });
  await files.makeFolder(path);
  return path;
}

export class HadoopOutput {
  readonly #files: HadoopFiles;
  readonly #name: string;
  readonly #overwrite: boolean;
  #path = "";

  constructor(files: HadoopFiles, name: string, overwrite: boolean) {
    this.#files = files;
    this.#name = name;
    this.#overwrite = overwrite;
  }

  /** Throws if the output is in the way. Returns the folder that is to hold it. */
  async check(isInput: (file: FileStatus) => boolean): Promise<string> {
    this.#path = await this.#files.locate(this.#name);
    const earlier = await this.#earlierResult();
    const localPath = localPathOf(this.#path);
    if (earlier && localPath) this.#path = `file:${realpathSync(localPath)}`;
    const input = earlier?.find(isInput);
    if (input) throw holdsInput(this.#name, input.path);
    return this.#path.slice(0, this.#path.lastIndexOf("/") + 1);
  }

  async #earlierResult(): Promise<FileStatus[] | undefined> {
    const status = await this.#files.find(this.#path);
    if (!status) return undefined;
    checkReplacing(this.#name, this.#overwrite, () => status.isFolder);
    const entries = await this.#files.list(this.#path);
    for (const { path, isFolder } of entries) checkReplacedEntry(this.#name, posix.basename(path), !isFolder);
    return entries;
  }

  /** `parts` are in the work folder, under other names. */
  async commit(driver: Driver, workFolder: string, parts: Map<string, StoredFile>): Promise<void> {
    const markDone = async (folder: string) => (await this.#files.create(`${folder}/_SUCCESS`)).end();
    const commit = async (result: object) => {
      // Outside the work folder, the earlier result survives even a rename that can't be undone.
      const aside = (await this.#earlierResult()) && `${workFolder}-replaced`;
      await driver.call({ op: "commit", path: this.#path, aside, ...result });
    };
    if (RENAMES_AT_ONCE.test((await this.#files.find(workFolder))!.realPath)) {
      const draft = `${workFolder}/result`;
      await this.#files.makeFolder(draft);
      for (const [name, { path }] of parts) await this.#files.move(path, `${draft}/${name}`);
      await markDone(draft);
      await commit({ draft });
    } else {
      await commit({ names: [...parts.keys()], parts: [...parts.values()].map(({ path }) => path) });
      await markDone(this.#path);
    }
  }
}

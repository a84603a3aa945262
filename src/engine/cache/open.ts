// Opens the cache for a step, or says why the step can't use it.
import { causeOf, errorCode, explained, OutputError } from "../../core/errors.ts";
import type { Step } from "../task/step.ts";
import { CacheFolder } from "./cache-folder.ts";
import { Digests } from "./digests.ts";
import { Entries } from "./entries.ts";
import { Examiner } from "./examiner.ts";
import { examineJobFiles, type JobOrigin } from "./job-files.ts";
import { JobKey } from "./job-key.ts";
import { MapCache } from "./map-cache.ts";

const NO_ROOM = ["ENOSPC", "EDQUOT"];

interface CacheRequest extends JobOrigin {
  /** The folder, as the user named it. */
  name: string;
  mostBytes: number;
  step: Step;
  /** What the settings allow the step's tasks. */
  limits: object;
  signal: AbortSignal;
  notices: string[];
}

function openFolder({ name, mostBytes, startedMs }: CacheRequest): CacheFolder | string {
  const open = () => {
    try {
      return new CacheFolder(name, mostBytes, startedMs);
    } catch (error) {
      if (NO_ROOM.includes(errorCode(error)!)) return `can't write to ${name}: ${causeOf(error)}`;
      throw error;
    }
  };
  return explained(OutputError, `can't use ${name} as a cache`, open, "\nName another folder with --cache.");
}

/** Returns a reason in place of the cache if the job must go without. */
export async function openCache(request: CacheRequest): Promise<MapCache | string> {
  const { step, limits, scratch, signal } = request;
  const folder = openFolder(request);
  if (typeof folder === "string") return folder;
  const digests = new Digests(folder.secret, signal);
  const files = await examineJobFiles(step.program.files ?? {}, request, digests);
  if (typeof files === "string") return files;
  const key = new JobKey(step, limits, files, scratch);
  if (key.readsClock)
    return "the job's code or an expression reads the clock, so old results may not hold; write the time in, or pass it with -D";
  if (key.usesScratch && step.program.name === "patterns")
    return "patterns reads the input twice for anything but plain counts, and new records may change the old ones' patterns";
  if (key.usesScratch)
    return "the job needs a pass over all its input first, as for a --lookup table that does not fit in --memory";
  const entries = new Entries(folder, digests, key.hash);
  const examiner = new Examiner(digests, request.startedMs);
  return new MapCache({ ...request, key, entries, examiner, secret: folder.secret, isKeyCurrent: files.areCurrent });
}

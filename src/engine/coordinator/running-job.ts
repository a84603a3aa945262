import type { Pool } from "./pool.ts";
import type { Settings } from "./settings.ts";
import type { Streams } from "./streams.ts";
import type { Tracker } from "./tracker.ts";

/** What the phases of a job on this machine share. */
export interface RunningJob {
  settings: Settings;
  pool: Pool;
  tracker: Tracker;
  streams: Streams;
  scratch: string;
  /**
   * The output buffers that phases have given back. Shared memory is freed only once every thread that has seen it has
   * collected its garbage, so new buffers for each step would pile up far beyond the cap.
   */
  spareBuffers: SharedArrayBuffer[];
  /** Aborted when the job fails or is stopped. */
  signal: AbortSignal;
}

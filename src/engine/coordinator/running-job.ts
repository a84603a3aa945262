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
  /** Aborted when the job fails or is stopped. */
  signal: AbortSignal;
}

import type { Settings } from "../engine/coordinator/settings.ts";
import type { Tracker } from "../engine/coordinator/tracker.ts";
import type { Driver } from "./driver.ts";
import type { HadoopFiles } from "./hadoop-files.ts";
import type { Site } from "./work.ts";

/** What the stages of a job on Spark share. */
export interface ClusterJob {
  settings: Settings;
  tracker: Tracker;
  driver: Driver;
  files: HadoopFiles;
  site: Site;
  /** The files in the work folder that only the running step still needs. */
  handedOver: Set<string>;
  /** On this machine. */
  scratch: string;
}

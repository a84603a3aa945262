import type { Site, Work } from "../work.ts";

/** All that one attempt at a Spark task is told. */
export interface Order extends Site {
  work: Work;
  /** The task's number in its stage. */
  index: number;
  attempt: number;
  /** A folder that the JVM removes afterwards, and the file in it that takes all that this process prints. */
  scratch: string;
  printed: string;
  heartbeat: Int32Array;
}

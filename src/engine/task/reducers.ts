import { UsageError } from "../../core/errors.ts";
import type { Planning } from "./step.ts";

/** Every built-in command needs a shuffle. */
export function reducersOf({ reducers = 1 }: Planning): number {
  if (reducers === 0) throw new UsageError("--reducers 0 is for job files; this command needs at least 1");
  return reducers;
}

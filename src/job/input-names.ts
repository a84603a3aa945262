import { UsageError } from "../core/errors.ts";
import { suggestion } from "../core/wording.ts";

/**
 * Checks that a run gives just the inputs that a job names. Both lists are empty where there are no names. `spelled`
 * shows how to give one.
 */
export function checkInputNames(wanted: string[], given: string[], spelled: (name: string) => string): void {
  if (wanted.length === 0 && given.length > 0)
    throw new UsageError(`the job has no named inputs, so give the paths without "${given[0]}"`);
  const unknown = given.find((name) => !wanted.includes(name));
  if (unknown !== undefined) {
    const advice = suggestion(unknown, wanted) || ` It has ${wanted.join(", ")}.`;
    throw new UsageError(`the job has no input "${unknown}".${advice}`);
  }
  const missing = wanted.filter((name) => !given.includes(name));
  if (missing.length > 0)
    throw new UsageError(`each of the job's inputs must be given by its name\nAdd ${missing.map(spelled).join(" ")}`);
}

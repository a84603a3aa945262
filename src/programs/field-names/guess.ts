// Decides whether the fields at the top of large JSON lines are likely to be all, which would spare a pass over them.
// The job's own step checks every record against such a guess, so nothing here can change a result.
import { readFully, withFile } from "../../core/files.ts";
import { totalBytes } from "../../core/sum.ts";
import { KIB, MIB } from "../../core/units.ts";
import { fieldsOf } from "../../formats/json-fields.ts";
import type { Input, Inputs } from "../../input/input.ts";

/** A pass over a smaller input is so quick that a wrong guess is not worth the risk. */
const LEAST_INPUT_BYTES = 32 * MIB;
const PROBES = 16;
const PROBE_BYTES = 8 * KIB;

/** The probes need files that can be read at any offset. */
export function isWorthGuessing(inputs: Inputs): boolean {
  let bytes = 0;
  for (const input of inputs) {
    if (input.access !== "file" || input.member) return false;
    bytes += input.bytes;
  }
  return bytes >= LEAST_INPUT_BYTES;
}

/** The lines that begin shortly before `end`. The last may be cut off. */
function linesBefore({ path }: Input, end: number): string[] {
  const probe = Buffer.alloc(Math.min(end, PROBE_BYTES));
  try {
    withFile(path, "r", (fd) => readFully(fd, probe, end - probe.length));
  } catch {
    // The task that reads this input will say what is wrong with it.
  }
  return probe.toString().split("\n").slice(1);
}

function fieldsOfLine(line: string): string[] {
  try {
    return fieldsOf(JSON.parse(line));
  } catch {
    return [];
  }
}

/** The fields of some records at even distances, up to the very last. They show a log that changes its form midway. */
export function probeFields(inputs: Inputs): Set<string> {
  const total = totalBytes(inputs);
  const fields = new Set<string>();
  let [before, probe] = [0, 1];
  for (const input of inputs) {
    for (let end; (end = Math.ceil((total * probe) / PROBES) - before) <= input.bytes; probe++)
      for (const line of linesBefore(input, end)) for (const field of fieldsOfLine(line)) fields.add(field);
    before += input.bytes;
  }
  return fields;
}

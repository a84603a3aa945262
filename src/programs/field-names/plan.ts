// Finds the fields of the input, for a command that must write whole records as the rows of a table. A step ahead of
// the job's own reads as much of the input as that takes.
import { LimitError } from "../../core/errors.ts";
import { MAX_FOUND_FIELDS } from "../../core/limits.ts";
import type { Planning, Step } from "../../engine/task/step.ts";
import { type Format, FORMATS } from "../../formats/registry.ts";
import { mayHaveText } from "../../input/input.ts";
import type { ChosenFormats } from "../../query/plan-formats.ts";

export function tooManyFields(): LimitError {
  return new LimitError(
    `the records have over ${MAX_FOUND_FIELDS} fields, which is too many for the columns of a table\n` +
      "Choose some with filter --fields, or write the records as they are, to a .txt file.",
  );
}

/** The fields in a message are not listed, since the message itself is. */
export function variesByRecord({ hasOpenFields, hasMessage }: Format): boolean {
  return Boolean(hasOpenFields && !hasMessage);
}

/** In the order in which they first occur. */
export async function findFieldNames({ kinds, formatsFor }: ChosenFormats, planning: Planning): Promise<string[]> {
  const formats = await formatsFor([]);
  const ahead = await planning.ahead!();
  const inputs = await ahead.rereadableInputs();
  const format = FORMATS[kinds[0].spec.format];
  const isToldByTop = kinds.length === 1 && !variesByRecord(format) && (!format.isTable || inputs.length === 1);
  const first = inputs.find(mayHaveText);
  if (!first) return [];
  const step: Step = {
    program: { name: "field-names", options: undefined },
    formats,
    reducers: 0,
    cut: "never",
    topOnly: isToldByTop ? [first.index] : undefined,
  };
  const findings = (await ahead.map(step, inputs)).findings as string[][];
  const names = new Set(findings.flat());
  if (names.size > MAX_FOUND_FIELDS && !format.isTable) throw tooManyFields();
  return [...names];
}

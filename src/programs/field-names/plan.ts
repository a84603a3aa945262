// Finds the fields of the input, for a command that must write whole records as the rows of a table. A step ahead of
// the job's own reads as much of the input as that takes.
import { LimitError } from "../../core/errors.ts";
import { MAX_FOUND_FIELDS } from "../../core/limits.ts";
import { MIB } from "../../core/units.ts";
import type { Planning, Step } from "../../engine/task/step.ts";
import { type Format, FORMATS } from "../../formats/registry.ts";
import { withSettings } from "../../formats/spec.ts";
import { mayHaveText } from "../../input/input.ts";
import type { ChosenFormats } from "../../query/plan-formats.ts";
import { isWorthGuessing, probeFields } from "./guess.ts";

/** A guess rests on this much of the input, most of which must bring no new field. */
const GUESSING_BYTES = 4 * MIB;
const SETTLED_BYTES = 3 * MIB;

export interface FieldNamesSpec {
  /** A task stops after the batch that reaches this offset. Without it, all of the input is read. */
  topBytes: number | undefined;
}

/** What one task has found. */
export interface Findings {
  names: string[];
  /** How much it has read since the last new name. */
  settledBytes: number;
  /** Its last table ends with a column that has no name, and no value so far. */
  mayHaveMore: boolean;
}

export interface FieldNames {
  /** In the order in which they first occur. */
  names: string[];
  /** They are those of the top alone, so the job's own step must check them. */
  isGuess: boolean;
}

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

/**
 * `namedFields` tell which row of a table is its header. `mayGuess` says that the job will scan every record, and can
 * thereby check a guess.
 */
export async function findFieldNames(
  { kinds, formatsFor }: ChosenFormats,
  namedFields: string[],
  planning: Planning,
  mayGuess: boolean,
): Promise<FieldNames> {
  const formats = withSettings(await formatsFor([]), { namedFields });
  const ahead = await planning.ahead!();
  const isGuessable = kinds.length === 1 && kinds[0].spec.format === "jsonl";
  // This comes first, since the copy of a pipe is a file too.
  const guesses = mayGuess && isGuessable && isWorthGuessing(planning.inputs);
  const inputs = await ahead.rereadableInputs();
  const first = inputs.find(mayHaveText);
  if (!first) return { names: [], isGuess: false };
  const read = async (topBytes?: number) => {
    const step: Step = {
      program: { name: "field-names", options: { topBytes } satisfies FieldNamesSpec },
      formats,
      reducers: 0,
      cut: "never",
      topOnly: topBytes === undefined ? undefined : [first.index],
    };
    return (await ahead.map(step, inputs)).findings as Findings[];
  };

  if (guesses) {
    // This is done while the workers start.
    const probed = probeFields(inputs);
    const [{ names, settledBytes }] = await read(GUESSING_BYTES);
    if (settledBytes >= SETTLED_BYTES && [...probed].every((field) => names.includes(field)))
      return { names, isGuess: true };
  }
  const format = FORMATS[kinds[0].spec.format];
  const isToldByTop = kinds.length === 1 && !variesByRecord(format) && (!format.isTable || inputs.length === 1);
  const ofTop = isToldByTop ? await read(0) : undefined;
  const all = ofTop && !ofTop[0].mayHaveMore ? ofTop : await read();
  const names = new Set(all.flatMap((findings) => findings.names));
  if (names.size > MAX_FOUND_FIELDS && !format.isTable) throw tooManyFields();
  return { names: [...names], isGuess: false };
}

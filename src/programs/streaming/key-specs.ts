// The `-k` options of KeyFieldBasedComparator and KeyFieldBasedPartitioner.
import { UsageError } from "../../core/errors.ts";

/** Fields and bytes count from 1. An `endField` of 0 is the key's end, an `endByte` of 0 the field's. */
export interface KeySpec {
  startField: number;
  startByte: number;
  endField: number;
  endByte: number;
  numeric: boolean;
  reverse: boolean;
}

export const WHOLE_KEY: KeySpec = {
  startField: 1,
  startByte: 1,
  endField: 0,
  endByte: 0,
  numeric: false,
  reverse: false,
};

const KEY_OPTION = /^-k([1-9]\d{0,8})(?:\.([1-9]\d{0,8}))?([nr]*)(?:,(\d{1,9})(?:\.(\d{1,9}))?([nr]*))?$/;
const GLOBAL_OPTION = /^-[nr]+$/;

function flagsOf(letters: string): Pick<KeySpec, "numeric" | "reverse"> {
  return { numeric: letters.includes("n"), reverse: letters.includes("r") };
}

/** `-n` and `-r` apply to the specs that have no letter of their own, or else to the whole key. */
export function parseKeySpecs(setting: string, options = ""): KeySpec[] {
  const words = options.replaceAll(/-k\s+/g, "-k").match(/\S+/g) ?? [];
  const globals = words.filter((word) => GLOBAL_OPTION.test(word)).join("");
  const specs = words
    .filter((word) => !GLOBAL_OPTION.test(word))
    .map((word) => {
      const match = KEY_OPTION.exec(word);
      if (!match)
        throw new UsageError(
          `${setting} can't have "${word}"\nIt takes -n, -r and -kFIELD[.BYTE][nr][,FIELD[.BYTE][nr]], counted from 1.`,
        );
      const [, startField, startByte = 1, startLetters, endField = 0, endByte = 0, endLetters = ""] = match;
      return {
        startField: Number(startField),
        startByte: Number(startByte),
        endField: Number(endField),
        endByte: Number(endByte),
        ...flagsOf(startLetters + endLetters || globals),
      };
    });
  return specs.length === 0 && globals ? [{ ...WHOLE_KEY, ...flagsOf(globals) }] : specs;
}

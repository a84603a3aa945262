// Chooses a column's type from a survey of all its cells. Surveys add up in any order, so the type never depends on
// how the rows were shared out. A type is chosen only if it holds every value as it was written.
import { HAS_BOOLEAN, HAS_CLOCK_TIME, HAS_DATE, HAS_EXPONENT, HAS_INSTANT } from "../../kernels/exports.ts";
import { type CellSurvey, HAS_NUMBER, HAS_TEXT, HAS_WIDE_VALUE } from "../../kernels/exports.ts";

/** The most digits that Parquet's decimals of 8 and of 16 bytes hold. */
export const DECIMAL_DIGITS = 18;
export const WIDE_DECIMAL_DIGITS = 38;
export const MICROSECOND_PLACES = 6;
const NANOSECOND_PLACES = 9;
/** A longer fraction is taken for the result of a division, if it can be. */
const USUAL_PLACES = 9;
const MAIN_KINDS = HAS_TEXT | HAS_NUMBER | HAS_BOOLEAN | HAS_DATE | HAS_CLOCK_TIME | HAS_INSTANT;

export interface Survey extends Record<keyof typeof CellSurvey.offsets, number> {
  /** Some number would not come back from a double with the same digits. */
  exceedsDouble: boolean;
  /** Some cell is not UTF-8. */
  isBinary: boolean;
}

/** What the command says of a column's values. */
export type Hint = "exact" | "double" | "time" | "any";

export interface ColumnType {
  name:
    | "text"
    | "binary"
    | "boolean"
    | "integer"
    | "decimal"
    | "wide decimal"
    | "double"
    | "date"
    | "clock"
    | "instant";
  /** Of a decimal, or of a time's seconds. */
  places: number;
}

export const NO_CELLS: Survey = {
  kinds: 0,
  wholeDigits: 0,
  places: 0,
  leastPlaces: 0,
  paddedPlaces: 0,
  exceedsDouble: false,
  isBinary: false,
};

export function joinSurveys(a: Survey, b: Survey): Survey {
  return {
    kinds: a.kinds | b.kinds,
    wholeDigits: Math.max(a.wholeDigits, b.wholeDigits),
    places: Math.max(a.places, b.places),
    leastPlaces: Math.min(a.leastPlaces || b.leastPlaces, b.leastPlaces || a.leastPlaces),
    paddedPlaces: Math.max(a.paddedPlaces, b.paddedPlaces),
    exceedsDouble: a.exceedsDouble || b.exceedsDouble,
    isBinary: a.isBinary || b.isBinary,
  };
}

const plain = (name: ColumnType["name"]): ColumnType => ({ name, places: 0 });

function numberType(survey: Survey, hint: Hint): ColumnType {
  const { kinds, wholeDigits, places, leastPlaces, paddedPlaces, exceedsDouble } = survey;
  if (hint === "double") return plain("double");
  // As numbers, the versions 1.1 and 1.10 would be one.
  if (hint !== "exact" && paddedPlaces > leastPlaces) return plain("text");
  const digits = kinds & HAS_EXPONENT ? Infinity : wholeDigits + places;
  if (places === 0 && !(kinds & (HAS_EXPONENT | HAS_WIDE_VALUE))) return plain("integer");
  if (hint !== "exact" && places > USUAL_PLACES && !exceedsDouble) return plain("double");
  if (digits <= DECIMAL_DIGITS) return { name: "decimal", places };
  if (digits <= WIDE_DECIMAL_DIGITS) return { name: "wide decimal", places };
  return plain(exceedsDouble ? "text" : "double");
}

function timeType(name: "clock" | "instant", { kinds, places }: Survey): ColumnType {
  if (places <= MICROSECOND_PLACES) return { name, places: MICROSECOND_PLACES };
  return kinds & HAS_WIDE_VALUE ? plain("text") : { name, places: NANOSECOND_PLACES };
}

export function typeOf(survey: Survey, hint: Hint): ColumnType {
  // A column without any value still has the type that the command's other results would have.
  const kinds = survey.kinds & MAIN_KINDS || { exact: HAS_NUMBER, double: HAS_NUMBER, time: HAS_INSTANT, any: 0 }[hint];
  if (kinds === HAS_NUMBER) return numberType(survey, hint);
  if (kinds === HAS_INSTANT || kinds === HAS_CLOCK_TIME)
    return timeType(kinds === HAS_INSTANT ? "instant" : "clock", survey);
  if (kinds === HAS_DATE || kinds === HAS_BOOLEAN) return plain(kinds === HAS_DATE ? "date" : "boolean");
  return plain(survey.isBinary ? "binary" : "text");
}

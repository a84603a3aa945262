// What kinds of cells a column has: the bits of `CellSurvey.kinds`.
export const HAS_TEXT: u32 = 1 << 0;
export const HAS_NUMBER: u32 = 1 << 1;
export const HAS_BOOLEAN: u32 = 1 << 2;
export const HAS_DATE: u32 = 1 << 3;
/** A time without a zone, and one with it. */
export const HAS_CLOCK_TIME: u32 = 1 << 4;
export const HAS_INSTANT: u32 = 1 << 5;
/** A lone `-`, which logs write for a missing value. */
export const HAS_DASH: u32 = 1 << 6;
export const HAS_EXPONENT: u32 = 1 << 7;
/** An integer that may not fit 64 bits, or a time whose nanoseconds since 1970 don't. */
export const HAS_WIDE_VALUE: u32 = 1 << 8;

// The state in which the kernel adds up a key's numbers: the mark TALLY, and then a tally for each part of the value.
// It ends with the last part that has been a number in its task so far.
import { Tally } from "../../kernels/exports.ts";

/** Where the doubles of the first tally lie. */
export const TALLY_AT = {
  count: 1 + Tally.offsets.count,
  high: 1 + Tally.offsets.high,
  low: 1 + Tally.offsets.low,
  least: 1 + Tally.offsets.least,
  most: 1 + Tally.offsets.most,
  end: 1 + Tally.size,
} as const;

/** Where a part's tally lies in a key's state: how far behind the first one, and up to where. */
export interface TallyPlace {
  shift: number;
  end: number;
  /** It has the least and the greatest number too. */
  hasRange: boolean;
}

export function tallyPlacesOf(placed: { kind: string; place: number }[], count: number): TallyPlace[] {
  let end: number = TALLY_AT.count;
  return Array.from({ length: count }, (_, own) => {
    const hasRange = placed.some(({ kind, place }) => place === own && (kind === "min" || kind === "max"));
    const shift = end - TALLY_AT.count;
    end = shift + (hasRange ? TALLY_AT.end : TALLY_AT.least);
    return { shift, end, hasRange };
  });
}

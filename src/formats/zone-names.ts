// What the letters or the name of a zone at the end of a stamp mean.
import { TimeZone } from "./time-zone.ts";

const HOUR_MS = 3_600_000;

/** Hours ahead of UTC, and the letters that mean them. */
const PLAIN_LETTERS: [number, string][] = [
  [-10, "HST"],
  [-9, "AKST HDT"],
  [-8, "AKDT PST"],
  [-7, "MST PDT"],
  [-6, "MDT"],
  [-5, "CDT EST"],
  [-4, "EDT"],
  [-3.5, "NST"],
  [-3, "ADT ART BRT"],
  [-2.5, "NDT"],
  [-2, "BRST"],
  [0, "GMT UT UTC WET"],
  [1, "CET MET MEZ WAT WEST"],
  [2, "CAT CEST EET MEST MESZ SAST"],
  [3, "EAT EEST IDT"],
  [5, "PKT"],
  [5.75, "NPT"],
  [7, "ICT WIB"],
  [8, "AWST HKT MYT PHT SGT WITA"],
  [9, "JST KST WIT"],
  [9.5, "ACST"],
  [10, "AEST CHST"],
  [10.5, "ACDT"],
  [11, "AEDT"],
  [12, "NZST"],
  [13, "NZDT"],
];

/**
 * Letters with several meanings, of which the local zone picks the one that it has at that moment. A meaning of one
 * small region holds only there: the offset of Cuba's CST is also that of Chicago's CDT. Letters that are also listed
 * above keep that meaning in every other zone.
 */
const LOCAL_LETTERS: Record<string, { hours: number; only?: RegExp }[]> = {
  AMT: [{ hours: -4 }, { hours: 4 }],
  AST: [{ hours: -4 }, { hours: 3 }],
  BST: [{ hours: 1 }, { hours: 6, only: /Dhaka|Dacca/i }, { hours: 11, only: /Bougainville/i }],
  CDT: [{ hours: -4, only: /Havana|Cuba/i }],
  CST: [{ hours: -6 }, { hours: 8 }, { hours: -5, only: /Havana|Cuba/i }],
  GST: [{ hours: 4 }, { hours: -2, only: /South_Georgia/i }],
  IST: [{ hours: 5.5 }, { hours: 2, only: /Jerusalem|Tel_Aviv|Israel/i }, { hours: 1, only: /Dublin|Eire/i }],
  PST: [{ hours: 8, only: /Manila/i }],
  SST: [{ hours: -11 }, { hours: 8 }],
};

/** Moscow has changed its offset and kept its letters. */
const ZONES_BY_LETTERS: Record<string, string> = { MSK: "Europe/Moscow" };

/** Gives the instant of a time on the wall clock, or NaN if that is not clear. */
export type Clock = (wallClock: number) => number;

const unclear: Clock = () => NaN;

/** The zones that stamps have named, by their names in upper case. */
const namedZones = new Map<string, TimeZone>();

function clockOfZone(name: string): Clock {
  try {
    const zone = namedZones.get(name) ?? new TimeZone(name);
    namedZones.set(name, zone);
    return (wallClock) => zone.instantOf(wallClock);
  } catch (error) {
    if (error instanceof RangeError) return unclear;
    throw error;
  }
}

const HOURS_BY_LETTERS = new Map(
  PLAIN_LETTERS.flatMap(([hours, list]) => list.split(" ").map((letters) => [letters, hours] as const)),
);

export function clockNamed(written: string, local: TimeZone): Clock {
  const name = written.toUpperCase();
  if (name.includes("/") || name in ZONES_BY_LETTERS) return clockOfZone(ZONES_BY_LETTERS[name] ?? name);
  const plain = (HOURS_BY_LETTERS.get(name) ?? NaN) * HOUR_MS;
  const meanings = (LOCAL_LETTERS[name] ?? []).filter(({ only }) => only?.test(local.name) ?? true);
  const offsets = meanings.map(({ hours }) => hours * HOUR_MS);
  if (offsets.length === 0) return (wallClock) => wallClock - plain;
  return (wallClock) => wallClock - (offsets.find((offset) => local.offsetAt(wallClock - offset) === offset) ?? plain);
}

export function hasSeveralMeanings(letters: string): boolean {
  return letters.toUpperCase() in LOCAL_LETTERS;
}

/** All the letters that name a zone. */
export function zoneLetters(): string[] {
  return [...HOURS_BY_LETTERS.keys(), ...Object.keys(LOCAL_LETTERS), ...Object.keys(ZONES_BY_LETTERS)];
}

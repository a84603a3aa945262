/** What the generator can make. Apart from the makers, so that the command's help loads none of them. */
export const KINDS = {
  text: "prose-like lines from 300,000 words",
  access: "an Apache combined log with 50,000 paths",
  app: "an application's log with 400 loggers, and stack traces",
  sales: "CSV orders of a million users",
  jsonl: "JSON log events with 2,000 routes",
  lines: "URLs, about 57% of them distinct",
  records: "100-byte lines with a random 10-byte key",
  "shuffled-jsonl": "jsonl, with the keys of each line in another order",
  "mixed-jsonl": "JSON log lines from 60 call sites, each with keys of its own",
  measurements: "station;temperature, 14 bytes a row, with no header",
  "deep-json": "JSON lines nested twelve levels deep",
  "wide-csv": "CSV with 200 columns",
  "long-keys": "CSV with 100,000 keys that share 200 bytes of prefix",
  "few-keys": "CSV with four keys",
  "distinct-keys": "CSV in which nearly every key is new",
  "users-csv": "CSV with a row for each user, for --lookup",
  "visits-jsonl": "JSON log events of those users, who seldom repeat",
  "regulars-jsonl": "the same, of only 50,000 users",
  chinese: "Chinese phrases between punctuation marks",
  graph: "edges as from<TAB>to, ten for each node, with skewed degrees",
  points: "CSV of x,y in ten clusters",
};

export type Kind = keyof typeof KINDS;

/** The kinds that take `--keys`, with its least and greatest value for each. */
export const KEY_RANGES: Partial<Record<Kind, [number, number]>> = {
  graph: [2, 2 ** 32],
  points: [1, 1_000_000],
  lines: [1, 2 ** 32],
  "visits-jsonl": [1, 2 ** 32],
  "regulars-jsonl": [1, 2 ** 32],
};

export function isKind(name: string): name is Kind {
  return Object.hasOwn(KINDS, name);
}

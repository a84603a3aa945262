import fc from "fast-check";
import { expect } from "vitest";
import { dedupe } from "../../dist/index.js";
import { byBytes, groupBy } from "../models.ts";
import { property } from "../property.ts";
import { engine, partsOf, textOfLines } from "./sweep.ts";

const value = fc.constantFrom(undefined, undefined, null, "", "x");
const records = fc.array(fc.record({ a: value, b: value, n: fc.nat(1) }), { maxLength: 30, size: "max" });
const options = fc.record({ count: fc.boolean(), keepOrder: fc.boolean(), reducers: fc.constantFrom(1, 1, 3) });

property(
  "dedupe keeps every record that has none of the key's fields",
  10,
  fc.tuple(records, options, engine),
  async ([some, chosen, settings]) => {
    const all = [...some, { a: "y", b: "y", n: 0 }];
    const lines = all.map((record) => JSON.stringify(record));
    const { parts, stats } = await partsOf(dedupe, { format: "jsonl", by: ["a", "b"], ...chosen }, settings, lines);
    const keys = all.map(
      ({ a, b }, index) => `${a ?? ""}\0${b ?? ""}\0${(a ?? b ?? null) === null ? 100 + index : ""}`,
    );
    const groups = [...groupBy([...keys.keys()], (index) => keys[index]).values()];
    if (!chosen.keepOrder) groups.sort(([x], [y]) => byBytes(keys[x], keys[y]));
    const expected = groups.map((members) => lines[members[0]] + (chosen.count ? `\t${members.length}` : ""));
    if (chosen.reducers === 1) expect(parts).toEqual([textOfLines(expected)]);
    else expect(parts.join("").split("\n").sort()).toEqual(["", ...expected].sort());
    const keyless = keys.filter((key) => !key.endsWith("\0")).length;
    expect(stats.notices).toEqual(keyless ? [expect.stringMatching(`^kept ${keyless} records? with no a or b`)] : []);
  },
);

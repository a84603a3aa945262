// What keeps a job's many files out of memory, each against a plain model.
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { bytesOfName, nameFromBytes, shownName } from "../../src/core/file-names.ts";
import { PagedList } from "../../src/core/paged-list.ts";
import { FormatAssigner, type ReadSpec, specOfInput } from "../../src/formats/spec.ts";
import { IdentitySet } from "../../src/input/identity-set.ts";
import { SortedNames } from "../../src/input/sorted-names.ts";
import { filesIn, folderWith } from "../helpers.ts";
import { property } from "../property.ts";

function scratch() {
  const folder = folderWith();
  let count = 0;
  return { folder, newPath: () => join(folder, String(count++)) };
}

const anyName = fc
  .array(fc.oneof(fc.uint8Array({ maxLength: 2 }), fc.constantFrom(..."a/é～😀💀\ufffd").map(Buffer.from)), {
    maxLength: 4,
  })
  .map((pieces) => Buffer.concat(pieces));

property("a name keeps its bytes, and is shown as text", 200, anyName, (bytes) => {
  const name = nameFromBytes(bytes);
  expect(bytesOfName(name)).toEqual(bytes);
  expect(String(Buffer.from(shownName(name)))).toBe(shownName(name));
});

property(
  "names come in byte order, from any batches",
  8,
  fc.tuple(fc.array(anyName, { minLength: 1500, maxLength: 1600 }), fc.constantFrom(300, 25_000, 1e6)),
  ([all, batchLength]) => {
    const names = new SortedNames(scratch().newPath, batchLength);
    for (const bytes of all) names.add(nameFromBytes(bytes));
    const hex = (bytes: Buffer) => bytes.toString("hex");
    expect([...names].map(bytesOfName).map(hex)).toEqual(all.sort(Buffer.compare).map(hex));
  },
);

test("a list that has gone to scratch can be read and updated", async () => {
  const { folder, newPath } = scratch();
  const model = Array.from({ length: 2000 }, (_, index) => index);
  const list = new PagedList<number>(newPath, 1);
  for (const item of model) list.push(item);
  expect(Object.keys(filesIn(folder))).toHaveLength(1);
  expect([1999, 0, 600, 1100, 2000].map((index) => list.at(index))).toEqual([1999, 0, 600, 1100, undefined]);
  await list.update(async (item) => item + 1);
  expect([...list]).toEqual(model.map((item) => item + 1));
});

property(
  "a set of identities tells each from all others",
  10,
  fc.array(fc.tuple(fc.constantFrom("1:", "2:", "/a"), fc.constantFrom(0n, 2n ** 32n, 2n ** 63n), fc.nat(150)), {
    minLength: 600,
    maxLength: 700,
  }),
  (parts) => {
    const [set, model] = [new IdentitySet(), new Set<string>()];
    const identities = parts.map(([device, high, low]) => device + (high + BigInt(low)));
    expect(identities.map((each) => [set.has(each), set.add(each)])).toEqual(
      identities.map((each) => [model.has(each), model.size < model.add(each).size]),
    );
  },
);

const SPECS: ReadSpec[] = [{ format: "csv" }, { format: "jsonl" }, { format: "access" }];

property(
  "formats that take turns need one entry each",
  50,
  fc.array(fc.nat(2), { minLength: 1, size: "medium" }),
  (picks) => {
    const assigner = new FormatAssigner(picks.length);
    picks.forEach((pick, index) => assigner.assign(index, SPECS[pick]));
    const { formats } = assigner;
    expect(formats).toHaveLength(new Set(picks).size);
    expect(picks.map((_, index) => SPECS.indexOf(specOfInput(formats, index)))).toEqual(picks);
  },
);

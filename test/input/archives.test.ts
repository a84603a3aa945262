import { readdirSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { folderWith } from "../helpers.ts";
import { archivesAreLikeFolders } from "./like-folders.ts";
import { membersOf, MODIFIED, type Packed, PACKERS, tarOf } from "./archives.ts";

// Two large files fit, so that a compressed tar has members that are kept, deferred and saved on the way.
vi.mock(import("../../src/core/limits.ts"), async (original) => ({
  ...(await original()),
  MAX_UNPACKED_BYTES: 700_000,
  MAX_UNSTREAMED_BYTES: 350_000,
  LEAST_STREAMED_BYTES: 250_000,
}));

archivesAreLikeFolders(2);

async function read(name: string, bytes: Uint8Array) {
  const scratch = folderWith();
  return { ...(await membersOf(join(folderWith({ [name]: bytes }), name), scratch)), scratch };
}

test("links and replaced members are counted, and a name is only a label", async () => {
  const { texts, notices, scratch } = await read(
    "a.tgz",
    await PACKERS.tgz([
      ["./a", "old"],
      ["link", "", { type: "symlink", linkname: "a" }],
      ["../up", "up"],
      ["/a", "new"],
    ]),
  );
  expect(texts.join(" ")).toBe("../up,up a,new");
  expect(notices.join("\n")).toMatch(/left out 1 file \(.*a.tgz\/link\).*links[^]*left out 1 file.*same name/);
  expect(readdirSync(scratch)).toEqual(["unpacked0"]);
});

test.each(Object.entries(PACKERS))("archives within a %s are read, and members keep their times", async (_, packer) => {
  const inner = Object.entries(PACKERS).map(async ([kind, pack]): Promise<Packed> => [kind, await pack([["a", kind]])]);
  const { texts, inputs } = await read("outer", await packer(await Promise.all(inner)));
  expect(texts).toEqual(
    Object.keys(PACKERS)
      .toSorted()
      .map((kind) => [`${kind}/a`, kind]),
  );
  expect(new Set(inputs.map(({ modifiedMs }) => modifiedMs))).toEqual(new Set([MODIFIED.getTime()]));
});

test("a plain tar is read where it lies, at any offset", async () => {
  const { inputs, scratch } = await read("a.tar", await tarOf([["a", "text"]]));
  expect([inputs[0].access, readdirSync(scratch)]).toEqual(["file", []]);
});

test("a .deflate file is read at any level, and stream after stream", async () => {
  const streams = [1, 6, 9].map((level) => deflateSync(`${level}\n`, { level }));
  expect((await read("part.deflate", Buffer.concat(streams))).texts[0][1]).toBe("1\n6\n9\n");
  expect((await read("text", Buffer.from("x^2\n"))).texts[0][1]).toBe("x^2\n");
});

test.each([
  ["abc", ["b", "c"]],
  ["bac", ["c"]],
])("of the large members %s, those that are in order are streamed: %j", async (names, streamed) => {
  const files = [...names].map((name): [string, string] => [name, name.repeat(300_000)]);
  const { texts, inputs } = await read("a.tgz", await PACKERS.tgz(files));
  expect(texts.join() === files.toSorted().join()).toBe(true);
  expect(inputs.filter(({ member }) => member!.keptBytes).map(({ name }) => name.at(-1))).toEqual(streamed);
});

test("members that find no room are read in order by later passes, which leave nothing behind", async () => {
  const files = [..."gbfadhce"].map((name): [string, string] => [name, name.repeat(300_000)]);
  const { texts, inputs, scratch } = await read("a.tgz", await PACKERS.tgz(files));
  expect(texts.join() === files.toSorted().join()).toBe(true);
  expect([inputs.filter(({ member }) => member!.keptBytes).length, readdirSync(scratch)]).toEqual([6, ["unpacked0"]]);
});

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { MapfoldError } from "../../src/core/errors.ts";
import { folderWith } from "../helpers.ts";
import { property } from "../property.ts";
import { membersOf, type Packed, PACKERS, tarOf, zipOf } from "./archives.ts";

const INFLATED_BYTES = vi.hoisted(() => 2 ** 22);
vi.mock(import("../../src/core/limits.ts"), async (original) => ({
  ...(await original()),
  maxInflatedBytes: () => INFLATED_BYTES,
}));

const TEXTS: [string, string][] = [
  ["a.log", "one\ntwo\n".repeat(90)],
  ["b/c.log.gz", "three\n"],
  ["b/empty", ""],
  ["d.log", Array.from({ length: 300 }, (_, line) => `${line * 7919}\n`).join("")],
];
const FILES = TEXTS.map(([name, text]): Packed => [name, name.endsWith(".gz") ? gzipSync(text) : text]);
const ARCHIVES = await Promise.all(
  Object.entries(PACKERS).map(async ([kind, packer]) => ({ kind, whole: await packer(FILES) })),
);

const edits = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.constantFrom(0, 255), fc.nat(255))), { maxLength: 3 });
const damages = fc.tuple(fc.nat(ARCHIVES.length - 1), edits, fc.option(fc.nat(), { freq: 2 }));
let parent: string | undefined;

property("a damaged archive gives its true content, or an error that names it", 200, damages, async (damage) => {
  const [{ kind, whole }, changes, cut] = [ARCHIVES[damage[0]], damage[1], damage[2]];
  const bytes = Buffer.from(whole);
  for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
  const folder = mkdtempSync(join((parent ??= folderWith()), "case"));
  const path = join(folder, "bundle");
  writeFileSync(path, bytes.subarray(0, cut === null ? undefined : cut % bytes.length));
  const read = await membersOf(path, folder).catch((error: Error) => error);
  rmSync(folder, { recursive: true });
  if (read instanceof Error) return read instanceof MapfoldError && read.message.includes(path);
  // Without its signature it is no archive, and a member whose mode now says link is reported.
  if (read.inputs[0]?.name === path || read.notices.length > 0) return changes.length > 0 || cut !== null;
  // A plain tar has checksums for its headers alone.
  const checked = (texts: string[][]) => (kind === "tar" ? texts.map(([name]) => name) : texts);
  return expect(checked(read.texts)).toEqual(checked(TEXTS));
});

const DIRECTORY_ENTRY = "PK\x01\x02";

async function changedZip(change: (zip: Buffer, lastEntry: number) => unknown): Promise<Buffer> {
  const zip = await zipOf(["a", "a"].map((name) => [name, "text\n"]));
  change(zip, zip.lastIndexOf(DIRECTORY_ENTRY));
  return zip;
}

async function layered(times: number, wrap: (inner: Buffer) => Buffer | Promise<Buffer>): Promise<Buffer> {
  return wrap(times > 1 ? await layered(times - 1, wrap) : Buffer.from("text\n"));
}

const [FLAGS_AT, CHECKSUM_AT, OFFSET_AT] = [8, 16, 42];
const flood = (share: number) => Buffer.alloc(share * INFLATED_BYTES, "x");
const many = (count: number, content: Packed[1]) => Array.from({ length: count }, (_, n): Packed => [`${n}`, content]);

test.each<[string, () => Buffer | Promise<Buffer>]>([
  ["/a is cut off or corrupt (zip: wrong checksum)", () => changedZip((zip, at) => (zip[at + CHECKSUM_AT] ^= 1))],
  [" is cut off or corrupt (zip: its members overlap)", () => changedZip((zip, at) => (zip[at + OFFSET_AT] = 0))],
  ["/a is encrypted", () => changedZip((zip, at) => (zip[at + FLAGS_AT] |= 1))],
  [" is a spreadsheet", () => zipOf([["[Content_Types].xml", "<Types/>"]])],
  [" is cut off or corrupt (tar: unexpected end", async () => (await tarOf(many(2, "a"))).subarray(0, 1024)],
  [" is packed more than 4 times", () => layered(5, (inner) => gzipSync(inner))],
  ["/z/z/z/z is packed more than 4 times", () => layered(5, (inner) => zipOf([["z", inner]]))],
  [" unpacks to over", () => gzipSync(gzipSync(flood(2)))],
  [" unpacks to over", () => PACKERS.tgz([["a", flood(2)]])],
  ["/0 unpacks to over", () => tarOf(many(4, gzipSync(flood(0.5))))],
  [" has too many members", () => tarOf(many(129, ""))],
])("refused: bundle%s", async (message, make) => {
  const folder = folderWith({ bundle: await make() });
  await expect(membersOf(join(folder, "bundle"), folder, 2 ** 20)).rejects.toThrow(`bundle${message}`);
});

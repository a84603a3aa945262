// Lists a tar archive. tar-stream decodes the headers, and never sees the content, so that can be jumped over.
import { extract, type Header } from "tar-stream";
import { MIB } from "../../core/units.ts";
import type { Cursor } from "./cursor.ts";
import type { Entry } from "./entries.ts";

const BLOCK_BYTES = 512;
/** Of one entry, with its long name and its extended attributes. */
const MAX_HEADER_BYTES = MIB;
const SPARSE =
  "is a sparse file, or of another kind that can't be read\nUnpack the archive, or make it without --sparse.";

async function readHeader(cursor: Cursor): Promise<Header> {
  // With no room to buffer, it says "drain" after each block that does not complete the header.
  const parser = extract({ highWaterMark: 1 });
  let settle: (outcome?: Header | Error) => void;
  parser.on("entry", (header) => settle(header));
  parser.on("error", (error) => settle(error));
  parser.on("drain", () => settle());
  for (let bytes = 0; bytes < MAX_HEADER_BYTES; bytes += BLOCK_BYTES) {
    const block = await cursor.read(BLOCK_BYTES);
    const outcome = await new Promise<Header | Error | undefined>((resolve) => {
      settle = resolve;
      parser.write(block);
    });
    if (outcome instanceof Error) throw new Error("invalid header");
    if (outcome) return outcome;
  }
  throw new Error("a header has no end");
}

function entryOf({ name, type, size, mtime, pax }: Header, offset: number): Entry {
  const extended = (pax ?? {}) as Record<string, string>;
  const bytes = type === "directory" ? 0 : size;
  if (!Number.isSafeInteger(bytes)) throw new Error("invalid size");
  const isUnreadable = (!type && bytes > 0) || Object.keys(extended).some((key) => key.startsWith("GNU.sparse."));
  const isFile = isUnreadable || type === "file" || type === "contiguous-file";
  return {
    name: extended["GNU.sparse.name"] ?? name,
    kind: isFile ? "file" : type === "directory" ? "folder" : "special",
    offset,
    bytes,
    modifiedMs: Number(extended.mtime) * 1000 || mtime.getTime() || 0,
    refusal: isUnreadable ? SPARSE : undefined,
  };
}

/** At each entry the cursor stands at its content, and the caller may read as much of that as it likes. */
export async function* tarEntries(cursor: Cursor): AsyncGenerator<Entry> {
  let end = 0;
  // Blocks of zeros end an archive. Another may follow, as after `cat a.tar b.tar`.
  while (await cursor.skipNuls()) {
    if (cursor.position % BLOCK_BYTES !== 0) throw new Error("invalid header");
    const entry = entryOf(await readHeader(cursor), cursor.position);
    yield entry;
    end = entry.offset + Math.ceil(entry.bytes / BLOCK_BYTES) * BLOCK_BYTES;
    await cursor.skipTo(end);
  }
  if (cursor.position < end + BLOCK_BYTES) throw new Error("unexpected end of file");
}

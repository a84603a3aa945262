// Lists a zip archive, through yauzl. Tasks inflate the members themselves: see `decompress.ts`.
import { isUtf8 } from "node:buffer";
import { constants } from "node:fs";
import yauzl from "yauzl";
import { InputError } from "../../core/errors.ts";
import type { Entry } from "./entries.ts";

const [STORED, DEFLATED] = [0, 8];
const DIRECTORY_ENTRY_MARK = Buffer.from("PK\x01\x02");
/** The upper half of an entry's attributes is its Unix mode. */
const MODE_SHIFT = 16;
/** Microsoft's, OpenDocument's and Apple's formats each have one of these. */
const OFFICE_NAMES = ["[Content_Types].xml", "META-INF/manifest.xml", "Index/Document.iwa"];

/** Returns fewer bytes only at the archive's end. */
type ReadAt = (position: number, length: number) => Buffer;

class Reader extends yauzl.RandomAccessReader {
  readonly #readAt: ReadAt;

  constructor(readAt: ReadAt) {
    super();
    this.#readAt = readAt;
  }

  override read(
    into: Buffer,
    at: number,
    length: number,
    position: number,
    done: (error: null, bytes: number) => void,
  ) {
    done(null, this.#readAt(position, length).copy(into, at));
  }
}

/** Many tools write UTF-8 without the flag that says so. */
function nameOf({ fileNameRaw, generalPurposeBitFlag, extraFields }: yauzl.Entry): string {
  if (isUtf8(fileNameRaw)) return fileNameRaw.toString().replaceAll("\\", "/");
  return yauzl.getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, false);
}

function refusalOf(listed: yauzl.Entry): string | undefined {
  if (listed.isEncrypted()) return "is encrypted\nUnpack the archive first.";
  if ([STORED, DEFLATED].includes(listed.compressionMethod)) return undefined;
  return `is compressed with zip's method ${listed.compressionMethod}, and only deflate can be read\nUnpack the archive first.`;
}

function entryOf(listed: yauzl.Entry, local: yauzl.LocalFileHeader): Entry {
  const name = nameOf(listed);
  const { compressedSize, uncompressedSize, compressionMethod, crc32: checksum } = listed;
  const isEmpty = uncompressedSize === 0;
  if (!local.fileName.equals(listed.fileNameRaw)) throw new Error("a member has two names");
  if (isEmpty ? checksum !== 0 : compressedSize === 0) throw new Error("a member has a wrong size");
  const isLink = ((listed.externalFileAttributes >>> MODE_SHIFT) & constants.S_IFMT) === constants.S_IFLNK;
  return {
    name,
    kind: name.endsWith("/") && isEmpty ? "folder" : isLink ? "special" : "file",
    offset: local.fileDataStart,
    bytes: isEmpty ? 0 : compressedSize,
    // A time without a zone must not depend on the machine's.
    modifiedMs: listed.getLastModDate({ timezone: "UTC" }).getTime() || 0,
    zip: isEmpty ? undefined : { isDeflated: compressionMethod === DEFLATED, bytes: uncompressedSize, checksum },
    refusal: refusalOf(listed),
  };
}

export async function* zipEntries(name: string, bytes: number, readAt: ReadAt): AsyncGenerator<Entry> {
  // yauzl's own decoding refuses names that would be unsafe as paths, which these never become.
  const zip = await yauzl.fromRandomAccessReaderPromise(new Reader(readAt), bytes, { decodeStrings: false });
  const stretches: [start: number, end: number][] = [];
  for await (const listed of zip.eachEntry()) {
    const local = await zip.readLocalFileHeaderPromise(listed);
    const entry = entryOf(listed, local);
    if (OFFICE_NAMES.includes(entry.name))
      throw new InputError(`${name} is a spreadsheet or another Office file\nSave it as CSV.`);
    stretches.push([listed.relativeOffsetOfLocalHeader, local.fileDataStart + listed.compressedSize]);
    yield entry;
  }
  if (readAt(Number(zip.readEntryCursor), DIRECTORY_ENTRY_MARK.length).equals(DIRECTORY_ENTRY_MARK))
    throw new Error("it has more members than it states");
  stretches.sort(([a], [b]) => a - b);
  if (stretches.some(([start], index) => index > 0 && start < stretches[index - 1][1]))
    throw new Error("its members overlap");
}

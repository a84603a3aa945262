// What the first bytes of an input say about it.

/** A tar archive's mark ends here. */
export const SIGNATURE_BYTES = 263;

/** Matched against the first bytes in hexadecimal. */
const COMPRESSIONS = [
  ["gzip", /^1f8b/],
  ["deflate", /^789c/],
  ["zstd", /^(28b52ffd|5.2a4d18)/],
  ["bzip2", /^425a683[1-9](314159265359|177245385090)/],
  ["xz", /^fd377a585a00/],
] as const;

/** zlib's headers at other levels than the default could be text, so they count only in a file named `.deflate`. */
const ZLIB_HEADER = /^78(01|5e|da)/;

const ARCHIVES = [
  ["zip", /^504b(0304|0506)/],
  ["tar", /^.{512}007573746172(00|20)/],
] as const;

/** An archive that the listing of inputs has opened is never read as text, so this is for all others. */
const ARCHIVE_REFUSALS = {
  zip: "is a zip archive or a spreadsheet\nAn archive is read only as an input file, not from a pipe. Unpack it, or save it as CSV.",
  tar:
    "is a tar archive\nAn archive is read only as an input file, such as logs.tar.zst, not from a pipe. " +
    "Unpack it, or pipe its files in: tar -xOf FILE | mapfold …",
};

/** Files that hold text, but would give nonsense if they were read as text. */
const CONTAINERS = [
  ["is a spreadsheet or another Office file\nSave it as CSV.", /^d0cf11e0a1b11ae1/],
  ["is a 7z or rar archive\nUnpack it first.", /^(377abcaf271c|526172211a07)/],
  ["is compressed with lz4 or compress\nUnpack it, or pipe it in.", /^(04224d18|1f9d90)/],
  ["is a Parquet file\nExport it as CSV or JSON lines.", /^5041523115/],
] as const;

/** Sixteen ASCII characters, each with a zero beside it. */
const UNMARKED = [
  ["utf-16le", /^(([2-7].|0[9ad])00){16}/],
  ["utf-16be", /^(00([2-7].|0[9ad])){16}/],
] as const;

const BYTE_ORDER_MARKS = [
  ["utf-8", /^efbbbf/],
  ["utf-32le", /^fffe0000/],
  ["utf-32be", /^0000feff/],
  ["utf-16le", /^fffe/],
  ["utf-16be", /^feff/],
] as const;

const SIGNATURES = [...COMPRESSIONS, ...ARCHIVES, ...CONTAINERS, ...UNMARKED, ...BYTE_ORDER_MARKS];
/** Most inputs have none of them, which one search shows. */
const ANY_SIGNATURE = new RegExp(
  `^(?:${[...SIGNATURES.map(([, { source }]) => source), ZLIB_HEADER.source].join("|")})`,
);

export type Compression = (typeof COMPRESSIONS)[number][0];
export type ArchiveKind = (typeof ARCHIVES)[number][0];

function lookUp<Name>(table: readonly (readonly [Name, RegExp])[], head: Buffer): Name | undefined {
  const hex = head.toString("hex", 0, SIGNATURE_BYTES);
  return table.find(([, signature]) => signature.test(hex))?.[0];
}

export function compressionOf(head: Buffer, name = ""): Compression | undefined {
  if (name.endsWith(".deflate") && ZLIB_HEADER.test(head.toString("hex", 0, 2))) return "deflate";
  return lookUp(COMPRESSIONS, head);
}

/** Whether the name is that of one of Hadoop's compressed formats that can't be read. Their content does not show it. */
export function hasForeignCodec(name: string): boolean {
  return /\.(snappy|lz4|lzo)$/i.test(name);
}

export function archiveKindOf(head: Buffer): ArchiveKind | undefined {
  return lookUp(ARCHIVES, head);
}

/** Why the input can't be read, as the rest of a sentence that begins with its name. */
export function refusalOf(head: Buffer, namedEncoding: string | undefined): string | undefined {
  const archive = archiveKindOf(head);
  if (archive) return ARCHIVE_REFUSALS[archive];
  const unmarked = namedEncoding === undefined && lookUp(UNMARKED, head);
  if (!unmarked) return lookUp(CONTAINERS, head);
  return `looks like UTF-16, but has no byte-order mark\nAdd --encoding ${unmarked}, or --encoding utf-8 to read it as it is.`;
}

/** Whether the stored bytes are the text, so that they can be read at any offset. */
export function isPlainText(head: Buffer, name: string, namedEncoding: string | undefined): boolean {
  if (namedEncoding === undefined && !ANY_SIGNATURE.test(head.toString("hex", 0, SIGNATURE_BYTES))) return true;
  return !compressionOf(head, name) && !refusalOf(head, namedEncoding) && !foreignEncodingOf(head, namedEncoding);
}

/** The encoding to decode from, or nothing for UTF-8. A byte-order mark beats the encoding that the user named. */
export function foreignEncodingOf(head: Buffer, named: string | undefined): string | undefined {
  const encoding = lookUp(BYTE_ORDER_MARKS, head) ?? named;
  return encoding === undefined || /^utf-?8$/i.test(encoding) ? undefined : encoding;
}

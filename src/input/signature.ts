// What the first bytes of an input say about it.

export const SIGNATURE_BYTES = 10;

/** Matched against the first bytes in hexadecimal. */
const COMPRESSIONS = [
  ["gzip", /^1f8b/],
  ["zstd", /^(28b52ffd|5.2a4d18)/],
  ["bzip2", /^425a683[1-9](314159265359|177245385090)/],
  ["xz", /^fd377a585a00/],
  ["zip", /^504b0304/],
] as const;

const BYTE_ORDER_MARKS = [
  ["utf-8", /^efbbbf/],
  ["utf-32le", /^fffe0000/],
  ["utf-32be", /^0000feff/],
  ["utf-16le", /^fffe/],
  ["utf-16be", /^feff/],
] as const;

export type Compression = (typeof COMPRESSIONS)[number][0];

function lookUp<Name>(table: readonly (readonly [Name, RegExp])[], head: Buffer): Name | undefined {
  const hex = head.toString("hex", 0, SIGNATURE_BYTES);
  return table.find(([, signature]) => signature.test(hex))?.[0];
}

export function compressionOf(head: Buffer): Compression | undefined {
  return lookUp(COMPRESSIONS, head);
}

/** The encoding to decode from, or nothing for UTF-8. A byte-order mark beats the encoding that the user named. */
export function foreignEncodingOf(head: Buffer, named: string | undefined): string | undefined {
  const encoding = lookUp(BYTE_ORDER_MARKS, head) ?? named;
  return encoding === undefined || /^utf-?8$/i.test(encoding) ? undefined : encoding;
}

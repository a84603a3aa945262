// The plainest statements of what the engine does.

export const WORD_MODELS = {
  ascii: (text: string) =>
    text
      .replace(/[^a-zA-Z0-9 \t-\r]/g, "")
      .toLowerCase()
      .match(/\S+/g) ?? [],
  raw: (text: string) => text.match(/[^ \t-\r]+/g) ?? [],
  unicode: (text: string) =>
    (text.match(/[\p{L}\p{M}\p{N}]+(?:['’][\p{L}\p{M}\p{N}]+)*/gu) ?? []).map((word) => word.toLowerCase()),
};

/** UTF-8 byte order. */
export function byBytes(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}

/** The part that Hadoop's HashPartitioner gives a Text key. */
export function hadoopPart(key: Uint8Array, parts: number): number {
  return ([...new Int8Array(key)].reduce((hash, byte) => (Math.imul(hash, 31) + byte) | 0, 1) & 0x7fffffff) % parts;
}

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

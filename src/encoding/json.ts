/** Like `JSON.stringify`, with bigints as numbers, bytes as base64, and sets and maps as arrays. */
export function toJson(value: unknown, sortNames = false): string {
  if (typeof value === "bigint") return value.toString();
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  if (value instanceof Uint8Array) return `"${Buffer.from(value).toString("base64")}"`;
  if (Symbol.iterator in value)
    return `[${Array.from(value as Iterable<unknown>, (item) => toJson(item, sortNames)).join()}]`;
  if ("toJSON" in value && typeof value.toJSON === "function") return toJson(value.toJSON(), sortNames);
  const names = Object.keys(value);
  let members = "";
  for (const name of sortNames ? names.sort() : names) {
    const member = (value as Record<string, unknown>)[name];
    if (member !== undefined) members += `${members && ","}${JSON.stringify(name)}:${toJson(member, sortNames)}`;
  }
  return `{${members}}`;
}

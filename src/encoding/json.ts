import { MAX_NESTING } from "../kernels/exports.ts";

/** The quick test. Before Node 22, the constructor of an iterator is `Object` too. */
export function isPlain(value: object): boolean {
  return value.constructor === Object && !(Symbol.iterator in value);
}

/** An array, or a typed array. */
export function isVector(value: unknown): value is ArrayLike<unknown> & Iterable<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof DataView));
}

/** A vector that is written item by item. A Uint8Array is not: it is bytes. */
export function isList(value: unknown): value is ArrayLike<unknown> & Iterable<unknown> {
  return isVector(value) && !(value instanceof Uint8Array);
}

/** Refuses what keeps its content out of its members, such as a promise or an iterator. It would arrive as `{}`. */
export function refuseOpaque(value: object): void {
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  if (kind === "Promise") throw new TypeError("a promise can't be a value; await it first");
  if (kind !== "Object" || Symbol.iterator in value)
    throw new TypeError(`an instance of ${kind === "Object" ? value.constructor?.name : kind} can't be a value`);
}

/** Like `JSON.stringify`, with bigints as numbers, bytes as base64, and sets and maps as arrays. */
export function toJson(value: unknown, sortNames = false, depth = 0): string {
  if (typeof value === "bigint") return value.toString();
  if (typeof value === "function" || typeof value === "symbol")
    throw new TypeError(`a ${typeof value} can't be a value`);
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  if (depth >= MAX_NESTING) throw new TypeError(`a value contains itself, or nests over ${MAX_NESTING} deep`);
  if (value instanceof Uint8Array) return `"${Buffer.from(value).toString("base64")}"`;
  if (isList(value) || value instanceof Set || value instanceof Map)
    return `[${[...value].map((item) => toJson(item, sortNames, depth + 1)).join()}]`;
  if ("toJSON" in value && typeof value.toJSON === "function") return toJson(value.toJSON(), sortNames, depth + 1);
  if (!isPlain(value)) refuseOpaque(value);
  const names = Object.keys(value);
  let members = "";
  for (const name of sortNames ? names.sort() : names) {
    const member = (value as Record<string, unknown>)[name];
    if (member !== undefined)
      members += `${members && ","}${JSON.stringify(name)}:${toJson(member, sortNames, depth + 1)}`;
  }
  return `{${members}}`;
}

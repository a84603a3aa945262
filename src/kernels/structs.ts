// Fills and reads the kernels' structs by field name. `exports.ts` has their layouts.
import { type Flag, OUTCOME, Outcome, type Pointer } from "./exports.ts";
import { words } from "./kernel.ts";
import { allocate } from "./memory.ts";

/** The layout of a struct whose fields all have 32 bits. Others are read through `view`, at their `offsets`. */
interface Struct {
  readonly name: string;
  readonly size: number;
  readonly hasOnlyWords: true;
  readonly offsets: Readonly<Record<string, number>>;
}

type Field<S extends Struct> = keyof S["offsets"] & string;
type Fields<S extends Struct> = Record<Field<S>, number | Flag>;

export function readField<S extends Struct>(struct: S, at: Pointer<S["name"]>, field: Field<S>): number {
  return words[(at + struct.offsets[field]) >> 2];
}

export function writeField<S extends Struct>(struct: S, at: Pointer<S["name"]>, field: Field<S>, value: number): void {
  words[(at + struct.offsets[field]) >> 2] = value;
}

export function writeStruct<S extends Struct>(struct: S, at: Pointer<S["name"]>, fields: Fields<S>): void {
  const { offsets } = struct;
  for (const field in offsets) words[(at + offsets[field]) >> 2] = Number(fields[field]);
}

/** Lays out an array of structs, and returns the address of the first. */
export function allocateStructs<S extends Struct>(struct: S, items: readonly Fields<S>[]): Pointer<S["name"]> {
  const start = allocate(items.length * struct.size);
  for (let index = 0; index < items.length; index++) writeStruct(struct, start + index * struct.size, items[index]);
  return start;
}

export function allocateStruct<S extends Struct>(struct: S, fields: Fields<S>): Pointer<S["name"]> {
  return allocateStructs(struct, [fields]);
}

/** The further results of the latest kernel calls, read from memory at each use. `assembly/outcome.ts` lists them. */
export const outcome = Object.defineProperties(
  {},
  Object.fromEntries(
    Object.entries(Outcome.offsets).map(([field, offset]) => [field, { get: () => words[(OUTCOME + offset) >> 2] }]),
  ),
) as Readonly<Record<Field<typeof Outcome>, number>>;

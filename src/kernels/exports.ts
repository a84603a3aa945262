// What the kernels export: their signatures, constants and struct layouts, which the build takes from their source.
// Importing this file does not load the kernels, so any thread may.
export * from "./generated/exports.ts";

/** An address in kernel memory. */
export type Address = number;
/** The address of an array of spans, one for each row of a batch. */
export type Column = number;
/** The address of a struct. A plain address passes for one, but that of another struct does not. */
export type Pointer<Name extends string> = Address & { readonly struct?: Name };
/** WebAssembly takes a boolean, and gives back 0 or 1. */
export type Flag = boolean | number;

// What the kernels call in TypeScript. `../kernel.ts` supplies both.

/** Throws. */
export declare function scratchIsFull(): void;

/** For a letter, mark or digit: the UTF-8 bytes of its lower case, first byte lowest. Otherwise a space. */
export declare function foldCodePoint(codePoint: u32): u32;

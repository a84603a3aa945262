import fc from "fast-check";
import { expect } from "vitest";
import { kernel } from "../../src/kernels/kernel.ts";
import { allocateBytes, resetMemory } from "../../src/kernels/memory.ts";
import { property, textOf } from "../property.ts";

const plain = textOf(["a", "é", "\n", "\n".repeat(70), "\t", "\v", "\x1a"]);
const odd = fc.constantFrom("", "", "\r", "\0", "\x1b");

property("plain lines are counted, and others are not", 200, fc.tuple(plain, odd, plain), ([front, mark, back]) => {
  resetMemory();
  const [start, length] = allocateBytes(front + mark + back);
  expect(kernel.countPlainLines(start, start + length)).toBe(mark ? -1 : (front + back).split("\n").length - 1);
});

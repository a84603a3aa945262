import type { Input } from "../../src/input/input.ts";

/** An input for code that only plans, and so never opens it. */
export function inputOf(bytes: number, access: Input["access"] = "file", index = 0): Input {
  return { name: `input${index}`, path: `/input${index}`, identity: `${index}`, index, bytes, modifiedMs: 0, access };
}

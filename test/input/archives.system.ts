import { expect, test, vi } from "vitest";
import { folderWith } from "../helpers.ts";
import { shell } from "../shell.ts";
import { archivesAreLikeFolders } from "./like-folders.ts";

// Two large files fit, so that a compressed tar has members that are kept, deferred and saved on the way.
vi.mock(import("../../src/core/limits.ts"), async (original) => ({
  ...(await original()),
  MAX_UNPACKED_BYTES: 700_000,
}));

archivesAreLikeFolders(25);

test.each([
  ["tar -cf - d | zstd -q > p.tar.zst; mapfold sort p.tar.zst"],
  ["tar -cf - d | xz > p; mapfold sort p"],
  ["cat d/* | zstd -q --long=30 | mapfold sort"],
])("%s", (script) => {
  expect(shell(script, folderWith({ "d/1": "b\n", "d/2": "a\n" })).stdout).toBe("a\nb\n");
});

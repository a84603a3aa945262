import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

/** A folder for all the cases of a test file. */
export function sharedFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "mapfold-test-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

import { join } from "node:path";
import { expect, test } from "vitest";
import { filesIn, folderWith, mapfold } from "../helpers.ts";

test("a named output that two steps write has its header once", () => {
  const job = `
    import { chain, defineJob } from "mapfold";
    const step = (word) => defineJob({ reducers: 0, map(_, emit, context) { emit(word); context.output("log").emit(word); } });
    export default chain(step("first"), step("second"));`;
  const cwd = folderWith({ "job.mjs": job, in: "x\n" });
  mapfold(["run", "job.mjs", "-o", "out", "--output-format", "csv", "in"], { cwd });
  expect(filesIn(join(cwd, "out"))["log-m-00000"]).toBe("key\nfirst\nsecond\n");
});

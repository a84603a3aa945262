// The system suite: the files named *.system.ts, which are slow or need a shell and its tools.
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["test/**/*.system.ts"], testTimeout: 120_000, hookTimeout: 120_000, maxWorkers: "100%" },
});

import { defineConfig } from "vitest/config";

export default defineConfig({
  // A cluster is three JVMs, so there is one at a time.
  test: { include: ["test/spark/*.spark.ts"], testTimeout: 300_000, fileParallelism: false },
});

// The quick suite: the files named *.test.ts, which need only Node.
import { defineConfig } from "vitest/config";

const TIMEOUTS = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    // By default one core is left out, which is half of a small machine.
    maxWorkers: "100%",
    projects: [
      { test: { name: "all", include: ["test/**/*.test.ts"], ...TIMEOUTS } },
      {
        test: {
          name: "other processor",
          include: ["test/formats/*.test.ts", "test/kernels/words.test.ts"],
          setupFiles: ["test/other-processor.ts"],
          ...TIMEOUTS,
        },
      },
    ],
  },
});

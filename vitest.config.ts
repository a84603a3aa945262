// The quick suite: the files named *.test.ts, which need only Node.
import { defineConfig } from "vitest/config";

const COMMON = { testTimeout: 120_000, hookTimeout: 120_000, expect: { requireAssertions: true } };

/** These files, and then the scanners again on the other processor's kernels, with a share of their cases. */
export function suite(files: string, otherProcessorShare: number) {
  return defineConfig({
    test: {
      // By default one core is left out, which is half of a small machine.
      maxWorkers: "100%",
      projects: [
        { test: { name: "all", include: [files], ...COMMON } },
        {
          test: {
            name: "other processor",
            include: ["test/formats/*.test.ts", "test/kernels/words.test.ts"],
            setupFiles: ["test/other-processor.ts"],
            env: { SHARE_OF_CASES: String(otherProcessorShare) },
            ...COMMON,
          },
        },
      ],
    },
  });
}

export default suite("test/**/*.test.ts", 0.2);

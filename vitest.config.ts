// The quick suite: the files named *.test.ts, which need only Node.
import { defineConfig } from "vitest/config";

const COMMON = { testTimeout: 120_000, hookTimeout: 120_000, expect: { requireAssertions: true } };

/** These files, and the files that run again on the other processor's kernels. */
export function suite(files: string, onOtherProcessor: string[]) {
  return defineConfig({
    test: {
      // By default one core is left out, which is half of a small machine.
      maxWorkers: "100%",
      projects: [
        { test: { name: "all", include: [files], ...COMMON } },
        {
          test: {
            name: "other processor",
            include: onOtherProcessor,
            setupFiles: ["test/other-processor.ts"],
            ...COMMON,
          },
        },
      ],
    },
  });
}

export default suite("test/**/*.test.ts", ["test/kernels/words.test.ts"]);

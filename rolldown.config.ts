// Node loads a few bundled files much sooner than many small ones, and start-up time counts in every run.
import { rmSync } from "node:fs";
import { defineConfig, type RolldownOptions } from "rolldown";
import manifest from "./package.json" with { type: "json" };
import { bundledLicences } from "./scripts/licences.ts";

rmSync("dist", { recursive: true, force: true });

function bundle(input: Record<string, string>, chunkPrefix: string): RolldownOptions {
  return {
    input,
    platform: "node",
    // The dependencies bring files of their own, or are seldom loaded. Every other library is bundled.
    external: Object.keys(manifest.dependencies),
    plugins: [bundledLicences("dist/BUNDLED-LICENCES.txt")],
    preserveEntrySignatures: "allow-extension",
    output: { dir: "dist", chunkFileNames: `chunks/${chunkPrefix}[name].js`, comments: { jsdoc: false } },
  };
}

// Each is bundled by itself, so that what it always needs is in one file.
export default defineConfig([
  bundle({ cli: "src/cli/main.ts" }, "cli-"),
  bundle({ index: "src/index.ts", measure: "src/measure/index.ts" }, ""),
  bundle({ worker: "workers/worker.ts" }, "worker-"),
  bundle({ "spark-executor": "src/spark/executor/main.ts" }, "spark-"),
]);

// Node loads a few bundled files much sooner than many small ones, and start-up time counts in every run.
import { rmSync } from "node:fs";
import { defineConfig, type RolldownOptions } from "rolldown";
import manifest from "./package.json" with { type: "json" };
import { codeCache } from "./scripts/code-cache.ts";
import { bundledLicences } from "./scripts/licences.ts";
import { bundledPiscina, PISCINA_THREAD } from "./scripts/piscina.ts";

rmSync("dist", { recursive: true, force: true });

/** The dependencies bring files of their own, or are seldom loaded. Every other library is bundled. */
const EXTERNAL = [...Object.keys(manifest.dependencies), "@napi-rs/nice"];

function bundle(
  input: Record<string, string>,
  chunkPrefix: string,
  format: "esm" | "cjs",
  cached: string[] = [],
): RolldownOptions {
  const ending = format === "cjs" ? "cjs" : "js";
  return {
    input,
    platform: "node",
    external: EXTERNAL.map((name) => new RegExp(`^${name}(/|$)`)),
    plugins: [bundledLicences("dist/BUNDLED-LICENCES.txt"), bundledPiscina, ...cached.map(codeCache)],
    preserveEntrySignatures: "allow-extension",
    output: {
      dir: "dist",
      format,
      strict: true,
      exports: "named",
      entryFileNames: `[name].${ending}`,
      chunkFileNames: `chunks/${chunkPrefix}[name].${ending}`,
      comments: { jsdoc: false },
    },
  };
}

// Each is bundled by itself, so that what it always needs is in one file. CommonJS spares a thread Node's ES module
// loader, which takes as long to start as a small job takes to run.
export default defineConfig([
  bundle({ cli: "src/cli/start.ts" }, "cli-", "cjs", [
    "cli.cjs",
    "chunks/cli-main.cjs",
    "chunks/cli-compile-expression.cjs",
  ]),
  bundle({ worker: "src/worker/main.ts" }, "worker-", "cjs", [
    "chunks/worker-encode-rows.cjs",
    "chunks/worker-engine.cjs",
    "chunks/worker-map-source.cjs",
  ]),
  bundle(PISCINA_THREAD, "piscina-", "cjs"),
  bundle({ "job-runtime": "src/programs/job-file/loader/runtime.ts" }, "job-runtime-", "cjs"),
  bundle({ library: "src/api/engine.ts" }, "library-", "cjs"),
  bundle({ index: "src/index.ts", benchmark: "src/benchmark/index.ts" }, "", "esm"),
  bundle({ "spark-executor": "src/spark/executor/main.ts" }, "spark-", "esm"),
]);

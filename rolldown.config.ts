// Node loads a few bundled files much sooner than many small ones, and start-up time counts in every run.
import { defineConfig } from "rolldown";

export default defineConfig({
  input: {
    cli: "src/cli/main.ts",
    index: "src/index.ts",
    worker: "workers/worker.ts",
    measure: "src/measure/index.ts",
  },
  platform: "node",
  // These bring files of their own, or are seldom loaded. The other libraries are bundled.
  external: ["piscina", "rolldown", "pino", "iconv-lite", "tinyglobby"],
  logLevel: "warn",
  output: { dir: "dist", chunkFileNames: "chunks/[name].js", comments: { jsdoc: false }, cleanDir: true },
});

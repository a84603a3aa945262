// Adds the files that are not bundled to dist.
import { cpSync } from "node:fs";

for (const name of ["kernels.wasm", "kernels-arm64.wasm"]) cpSync(`src/kernels/generated/${name}`, `dist/${name}`);
// The driver ships as source: Spark compiles it when a job starts.
cpSync("src/spark/driver", "dist/spark", { recursive: true });

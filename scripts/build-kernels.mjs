// Compiles src/kernels/assembly to dist/kernels.wasm.
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import asc from "assemblyscript/asc";

// A decorator on a function is not TypeScript, so linters and editors refuse it. The sources say it in a comment.
function readFile(name, folder) {
  const path = resolve(folder, name);
  return existsSync(path) ? readFileSync(path, "utf8").replaceAll(/^\/\/ @inline$/gm, "@inline") : null;
}

const flags =
  "--disableWarning 201 -O3 --noAssert --runtime stub --enable simd --importMemory --zeroFilledMemory --debug --use abort=";
const { error } = await asc.main(
  ["src/kernels/assembly/index.ts", "--outFile", "dist/kernels.wasm", ...flags.split(" ")],
  { readFile, stderr: process.stderr },
);
if (error) process.exit(1);

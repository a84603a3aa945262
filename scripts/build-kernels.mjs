// Compiles src/kernels/assembly to WebAssembly, in one build that suits Arm and one for other processors, and
// writes the TypeScript that describes both. Everything goes to src/kernels/generated.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";

const SOURCE = "src/kernels/assembly";
const GENERATED = "src/kernels/generated";
const STAMP = `${GENERATED}/sources.sha256`;

const FLAGS = "-O3 --noAssert --runtime stub --enable simd --importMemory --zeroFilledMemory --debug --use abort=";
/**
 * 201: an address is narrowed to 32 bits, which is all it has. 217: a recursive call is not inlined. 235: an exported
 * class is no WebAssembly export.
 */
const ALLOWED_WARNINGS = "--disableWarning 201 --disableWarning 217 --disableWarning 235";

// A decorator on a function is not TypeScript, so linters and editors refuse it. The sources say it in a comment.
function readFile(name, folder) {
  const path = resolve(folder, name);
  return existsSync(path) ? readFileSync(path, "utf8").replaceAll(/^\/\/ @inline$/gm, "@inline") : null;
}

/** Returns the TypeScript that describes the build. */
async function compile(name, forArm) {
  const { default: asc } = await import("assemblyscript/asc");
  const { describeKernels } = await import("./describe-kernels.mjs");
  const file = `${GENERATED}/${name}`;
  const flags = `${FLAGS} ${ALLOWED_WARNINGS} --use FOR_ARM=${Number(forArm)}`.split(" ");
  let program;
  const transforms = [{ afterInitialize: (initialized) => void (program = initialized) }];
  const options = { readFile, transforms, stderr: process.stderr };
  const { error } = await asc.main([`${SOURCE}/index.ts`, "--outFile", file, ...flags], options);
  if (error) process.exit(1);
  return describeKernels(program, SOURCE, readFileSync(file));
}

function hashOfSources() {
  const kernels = readdirSync(SOURCE).map((name) => `${SOURCE}/${name}`);
  const tools = ["scripts/build-kernels.mjs", "scripts/describe-kernels.mjs", "package-lock.json"];
  const hash = createHash("sha256");
  for (const path of [...kernels, ...tools].filter(existsSync)) hash.update(path).update(readFileSync(path));
  return hash.digest("hex");
}

const hash = hashOfSources();
if (!existsSync(STAMP) || readFileSync(STAMP, "utf8") !== hash) {
  rmSync(GENERATED, { recursive: true, force: true });
  mkdirSync(GENERATED);
  const description = await compile("kernels.wasm", false);
  if (description !== (await compile("kernels-arm64.wasm", true))) {
    throw new Error("the two builds of the kernels differ in a constant, a struct or a signature");
  }
  writeFileSync(`${GENERATED}/exports.ts`, description);
  writeFileSync(STAMP, hash);
}

// The parts of rolldown that the loader uses. Each is loaded on first use, and at once, since `require` can't wait.
import { createRequire } from "node:module";
import { importPackage } from "../../../core/import-package.ts";
import { builtFile } from "../../../core/paths.ts";
import { RUNTIME } from "./layout.ts";

const nodeRequire = createRequire(builtFile(RUNTIME));

/** Node 22.12 warns that `require` of an ES module is experimental, which is nothing that a user could act on. */
function requireQuietly(name: string) {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return nodeRequire(name);
  } finally {
    process.emitWarning = emitWarning;
  }
}

let compiler: typeof import("rolldown/utils") | undefined;
let resolver: typeof import("rolldown/experimental") | undefined;

export const compilerTools = (): NonNullable<typeof compiler> => (compiler ??= requireQuietly("rolldown/utils"));
export const resolverTools = (): NonNullable<typeof resolver> => (resolver ??= requireQuietly("rolldown/experimental"));

/** In the sandboxes of Jest and vitest, `require` refuses ES modules, so there both are imported before they are needed. */
export async function prepareTools(): Promise<void> {
  try {
    compilerTools();
  } catch {
    compiler = await importPackage("rolldown/utils");
    resolver = await importPackage("rolldown/experimental");
  }
}

// The parts of rolldown that the loader uses. Each is loaded on first use, and at once, since `require` can't wait.
import { createRequire } from "node:module";
import { errorCode } from "../../../core/errors.ts";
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

/** In a test under Jest, `require` refuses ES modules, so there both are imported before they are needed. */
export async function prepareTools(): Promise<void> {
  try {
    compilerTools();
  } catch (error) {
    if (errorCode(error) !== "ERR_REQUIRE_ESM") throw error;
    compiler = await import("rolldown/utils");
    resolver = await import("rolldown/experimental");
  }
}

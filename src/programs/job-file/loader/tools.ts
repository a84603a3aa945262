// The parts of rolldown that the loader uses. Each is loaded on first use, and at once, since `require` can't wait.
import { createRequire } from "node:module";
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

export const compilerTools = (): typeof import("rolldown/utils") => requireQuietly("rolldown/utils");
export const resolverTools = (): typeof import("rolldown/experimental") => requireQuietly("rolldown/experimental");

// The parts of rolldown that the loader uses. Each is loaded on first use, and at once, since `require` can't wait.
import { createRequire } from "node:module";
import { builtFile } from "../../../core/paths.ts";
import { RUNTIME } from "./layout.ts";

export const compilerTools = (): typeof import("rolldown/utils") => createRequire(builtFile(RUNTIME))("rolldown/utils");

export const resolverTools = (): typeof import("rolldown/experimental") =>
  createRequire(builtFile(RUNTIME))("rolldown/experimental");

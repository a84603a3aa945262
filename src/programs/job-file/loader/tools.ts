import { createRequire } from "node:module";
import { builtFile } from "../../../core/paths.ts";

/** The build of rolldown.ts. */
const ROLLDOWN = builtFile("rolldown.cjs");
const nodeRequire = createRequire(ROLLDOWN);

/** They are loaded on first use, and at once, since `require` can't wait. */
export const rolldownTools = (): typeof import("./rolldown.ts") => nodeRequire(ROLLDOWN);

// piscina is twenty small files, which Node takes a tenth of a small job's time to find and compile. So the command and
// the library have it bundled, and their threads start from a bundled copy of its entry.
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Plugin } from "rolldown";

const FOLDER = dirname(createRequire(import.meta.url).resolve("piscina"));
const ENTRY_NAME = "piscina-thread";
/** How piscina names that entry, which it looks for beside its own code. */
const OWN_NAME = "'worker.js'";

export const PISCINA_THREAD = { [ENTRY_NAME]: join(FOLDER, "worker.js") };

export const bundledPiscina: Plugin = {
  name: "bundled-piscina",
  resolveId: (name) => (name === "piscina" ? join(FOLDER, "main.js") : undefined),
  transform(code, id) {
    if (id !== join(FOLDER, "index.js")) return undefined;
    if (!code.includes(OWN_NAME)) this.error(`piscina no longer starts its threads from ${OWN_NAME}`);
    return code.replace(OWN_NAME, `'${ENTRY_NAME}.cjs'`);
  },
};

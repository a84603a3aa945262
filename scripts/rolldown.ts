// Node takes several times as long to load rolldown's ES modules as its native part. So the few functions that
// compile a job file are bundled. They call the native part of the installed rolldown, which must be of their version.
import type { Plugin } from "rolldown";
import rolldown from "rolldown/package.json" with { type: "json" };
import manifest from "../package.json" with { type: "json" };

/** How rolldown makes the `require` with which it finds its native part. */
const OWN_REQUIRE = "createRequire(import.meta.url)";
/** A package manager may put that part where only rolldown can find it. */
const INSTALLED_REQUIRE = 'createRequire(createRequire(import.meta.url).resolve("rolldown/package.json"))';

export const bundledRolldown: Plugin = {
  name: "bundled-rolldown",
  buildStart() {
    if (manifest.dependencies.rolldown !== rolldown.version)
      this.error(`package.json must ask for exactly the rolldown that is bundled, which is ${rolldown.version}`);
  },
  transform(code, id) {
    if (!/[\\/]binding-[^\\/]+$/.test(id)) return undefined;
    if (!code.includes(OWN_REQUIRE)) this.error(`rolldown no longer finds its native part with ${OWN_REQUIRE}`);
    return code.replace(OWN_REQUIRE, INSTALLED_REQUIRE);
  },
};

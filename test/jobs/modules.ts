// A project that loads modules and files in every usual way. Its job emits what each way gave.
import { mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { folderWith, ROOT } from "../helpers.ts";

const JOB = `import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import early from "./lib/early.cjs";
import { defineJob } from "mapfold";
import { bump, count, ownName } from "./lib/state.ts";
import { barrelled } from "./lib/barrel";
import { aliased } from "@/aliased";
import { internal } from "#internal";
import { decorated, disposed } from "./lib/syntax.ts";
import mixed from "./lib/mixed.js";
import settings, { depth } from "./settings.json";
import * as unlexable from "unlexable";
import { hidden } from "unlexable";
import dictionary from "dictionary";
import linked from "linked";

const { url, resolve } = import.meta;
const place = { __dirname, __filename };
const here = dirname(fileURLToPath(url));
const own = createRequire(url);
const last = (path: string) => path.split(/[\\\\/]/).slice(-2).join("/");
const shadowed = (__dirname: string) => __dirname;
const word = (...letters: string[]) => letters.join("");
const attempt = (action: () => unknown) => { try { return action() } catch (error: any) { return error.code } };

export default defineJob({
  async map(_, emit) {
    const before = count;
    const plugin = await import(\`./plugins/\${word("o", "ne")}.ts\`);
    plugin.run();
    bump();
    const seen = {
      places: [url, place.__filename, import.meta.filename, ownName, resolve("./lib/state.ts"), resolve("./none.txt")].map(last),
      folders: [place.__dirname, import.meta.dirname].map((path) => basename(path)),
      shadowed: shadowed("mine"),
      resolved: [require.resolve("./settings.json"), require.resolve("dictionary"), resolve("linked")].map(last),
      beside: [readFileSync(new URL("beside.txt", url), "utf8"), readFileSync(join(here, "data", word("a", ".txt")), "utf8")],
      sharedCount: count - before,
      computed: [
        (await import("./plugins/" + word("t", "wo"))).default,
        (await import(pathToFileURL(join(here, "more", word("thr", "ee.mts"))).href)).default,
        require(\`./plugins/\${word("t", "wo")}.js\`).default,
        own("./lib/state.ts").bump === bump,
      ],
      optional: [attempt(() => require("not-installed")), await import("./gone.ts").catch((error) => error.code)],
      lazy: (globalThis as any).hasRun ?? "not run",
      commonJs: [early, mixed, hidden, unlexable.hidden, (await import("unlexable")).hidden],
      json: [settings.depth, depth, require("./settings.json") === settings],
      names: [barrelled, aliased, internal],
      syntax: [decorated, disposed],
      packages: [dictionary, linked],
    };
    if (!seen) await import("./lib/never.ts");
    for (const [name, value] of Object.entries(seen)) emit(name, [value].flat().join(" "));
  },
  reducers: 0,
});`;

const FILES = {
  in: "a\n",
  "tsconfig.json": JSON.stringify({
    compilerOptions: { experimentalDecorators: true, paths: { "@/*": ["./j/lib/*"] } },
  }),
  "j/job.ts": JOB,
  "j/beside.txt": "beside",
  "j/data/a.txt": "data",
  "j/settings.json": '{ "depth": 3 }',
  "j/lib/state.ts": "export let count = 0; export const bump = () => count++, ownName = import.meta.url;",
  "j/lib/early.cjs":
    'package = typeof require("mapfold").defineJob; module.exports = package + "," + typeof require("./state.ts").bump;',
  "j/lib/barrel.ts": 'export { Emit } from "mapfold"; export { Shape, barrelled } from "./shapes.js";',
  "j/lib/shapes.ts": 'export interface Shape {} export const barrelled = "barrelled";',
  "j/lib/aliased.ts": 'export const aliased: string = "aliased";',
  "j/lib/internal.ts": 'export const internal: string = "internal";',
  "j/lib/mixed.js": '#!/usr/bin/env node\nimport { basename } from "node:path"; module.exports = basename(__filename);',
  "j/lib/never.ts": "(globalThis as any).hasRun = true;",
  "j/lib/syntax.ts": `export let decorated = "", disposed = "";
    const note = (_: unknown, name: string) => void (decorated = name);
    class Marked { @note method() {} }
    { using resource = { [Symbol.dispose]: () => void (disposed = "disposed") }; }`,
  "j/plugins/one.ts": 'import { bump } from "../lib/state"; export const run = (): unknown => bump();',
  "j/plugins/two.ts": 'export default "two" as string;',
  "j/plugins/broken.ts": "export default {",
  "j/more/three.mts": 'export default await Promise.resolve("three" as string);',
  "node_modules/unlexable/index.js": 'Object.assign(exports, { hidden: "hidden" });',
  "node_modules/dictionary/index.js": `try { require("absent") } catch {}
    module.exports = require("fs").readFileSync(__dirname + "/words/" + require("undeclared"), "utf8");`,
  "node_modules/dictionary/words/en": "english",
  "node_modules/undeclared/index.js": 'module.exports = "en";',
  "node_modules/.store/node_modules/linked/package.json":
    '{ "type": "module", "exports": { "import": "./main.js" }, "dependencies": { "inner": "1" } }',
  "node_modules/.store/node_modules/linked/main.js": 'export default (await import("in" + "ner")).default;',
  "node_modules/.other/node_modules/inner/index.js": 'module.exports = "inner";',
};

/** As pnpm installs packages. */
const LINKS = {
  "node_modules/linked": "node_modules/.store/node_modules/linked",
  "node_modules/.store/node_modules/inner": "node_modules/.other/node_modules/inner",
};

export const SEEN = `places\tj/job.ts j/job.ts j/job.ts lib/state.ts lib/state.ts j/none.txt
folders\tj j
shadowed\tmine
resolved\tj/settings.json dictionary/index.js linked/main.js
beside\tbeside data
sharedCount\t2
computed\ttwo three two true
optional\tMODULE_NOT_FOUND ERR_MODULE_NOT_FOUND
lazy\tnot run
commonJs\tfunction,function mixed.js hidden hidden hidden
json\t3 3 true
names\tbarrelled aliased internal
syntax\tmethod disposed
packages\tenglish inner
`;

/** The folder in which `mapfold run j/job.ts in` prints SEEN. */
export function projectOfModules(type: string): string {
  const manifest = JSON.stringify({ type, imports: { "#internal": "./j/lib/internal.ts" } });
  const folder = realpathSync(folderWith({ ...FILES, "package.json": manifest }));
  for (const [path, target] of Object.entries(LINKS)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    symlinkSync(join(folder, target), join(folder, path), "junction");
  }
  return folder;
}

/** A real native add-on: rolldown's, which exports `parseSync`. */
export function addOnPath(): string {
  const folder = join(ROOT, "node_modules/@rolldown");
  return join(
    folder,
    readdirSync(folder, { recursive: true, encoding: "utf8" }).find((name) => name.endsWith(".node"))!,
  );
}

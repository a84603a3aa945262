// Gathers all that an executor needs besides Node: this runtime, and the files that the programs declare.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join, posix } from "node:path";
import { onScratch } from "../core/files.ts";
import { builtFile } from "../core/paths.ts";
import type { Step } from "../engine/task/step.ts";

/** What tasks load that the build leaves out of its bundle. */
const TASK_PACKAGES = ["iconv-lite"];
const MANIFEST = { type: "module", imports: { "#dist/*": "./dist/*" } };
/** Through the manifest, this leads to the library from anywhere in the shipment. */
export const SHIPPED_RUNTIME = "#dist/index.js";

function withPaths(step: Step, change: (path: string) => string): Step {
  const files = Object.entries(step.program.files ?? {}).map(([name, path]) => [name, change(path)]);
  return { ...step, program: { ...step.program, files: Object.fromEntries(files) } };
}

function copyPackage(name: string, importer: string, into: string): void {
  const manifest = createRequire(importer).resolve(`${name}/package.json`);
  const copy = join(into, "node_modules", name);
  cpSync(dirname(manifest), copy, { recursive: true, dereference: true });
  for (const dependency of Object.keys(JSON.parse(readFileSync(manifest, "utf8")).dependencies ?? {}))
    copyPackage(dependency, manifest, into);
}

/** Fills the folder, and returns the steps with their files named by their paths in it. */
export function gatherShipment(steps: Step[], folder: string): Step[] {
  const worker = builtFile("worker.cjs");
  const dist = dirname(worker);
  const originals = [...new Set(steps.flatMap(({ program }) => Object.values(program.files ?? {})))];
  // A file keeps its name, which may tell its format, so each gets a folder of its own.
  const shippedPathOf = (path: string) => posix.join("files", String(originals.indexOf(path)), basename(path));
  onScratch(folder, () => {
    cpSync(dist, join(folder, "dist"), { recursive: true, filter: (path) => path !== join(dist, "types") });
    writeFileSync(join(folder, "package.json"), JSON.stringify(MANIFEST));
    for (const name of TASK_PACKAGES) copyPackage(name, worker, folder);
    for (const path of originals) cpSync(path, join(folder, shippedPathOf(path)), { dereference: true });
  });
  return steps.map((step) => withPaths(step, shippedPathOf));
}

/** A shipped step, with its files where this executor has unpacked them. */
export function onExecutor(step: Step): Step {
  const shipment = dirname(dirname(builtFile("worker.cjs")));
  return withPaths(step, (path) => join(shipment, path));
}

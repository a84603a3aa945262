// Gathers all that an executor needs besides Node: this runtime, and the files that the programs declare.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, posix, relative, sep } from "node:path";
import type { Failure } from "../core/errors.ts";
import { onScratch } from "../core/files.ts";
import { builtFile } from "../core/paths.ts";
import type { Step } from "../engine/task/step.ts";

/** What tasks load that the build leaves out of its bundle. */
const TASK_PACKAGES = ["iconv-lite"];
/** As an installed package, mapfold can be imported from anywhere in the shipment. NodeTask.java has this path too. */
const PACKAGE_FOLDER = "node_modules/mapfold";
const MANIFEST = { type: "module", exports: { ".": "./dist/index.js", "./*": "./dist/*" } };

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
  const paths = [...new Set(steps.flatMap(({ program }) => Object.values(program.files ?? {})))];
  const holderOf = (path: string) => paths.find((other) => path.startsWith(other + sep)) ?? path;
  const originals = [...new Set(paths.map(holderOf))];
  // A file keeps its name, which may tell its format, so each gets a folder of its own.
  const shippedPathOf = (path: string) =>
    posix.join(
      "files",
      String(originals.indexOf(holderOf(path))),
      ...relative(dirname(holderOf(path)), path).split(sep),
    );
  onScratch(folder, () => {
    const ours = join(folder, PACKAGE_FOLDER);
    cpSync(dist, join(ours, "dist"), { recursive: true, filter: (path) => path !== join(dist, "types") });
    writeFileSync(join(ours, "package.json"), JSON.stringify(MANIFEST));
    for (const name of TASK_PACKAGES) copyPackage(name, worker, folder);
    for (const path of originals)
      cpSync(path, join(folder, shippedPathOf(path)), { recursive: true, dereference: true });
  });
  return steps.map((step) => withPaths(step, shippedPathOf));
}

/** A shipped step, with its files where this executor has unpacked them. */
export function onExecutor(step: Step): Step {
  const shipment = builtFile("worker.cjs").slice(0, -`${PACKAGE_FOLDER}/dist/worker.cjs`.length);
  return withPaths(step, (path) => join(shipment, path));
}

const SHIPPING_ADVICE: [RegExp, string][] = [
  [
    /\bENOENT\b|Cannot find (module|package)/,
    "Spark's executors have only the files and packages that the job's code names. " +
      'Name it in full, as in import("./a.ts") or new URL("a.txt", import.meta.url), or pass it with --data.',
  ],
  [
    /\.node: |NODE_MODULE_VERSION/,
    "Spark's executors get native add-ons as they are installed here, so they need the same system, processor and Node.",
  ],
];

/** Explains a failure of the job's code that may come from what an executor lacks. */
export function withShippingAdvice(failure: Failure): Failure {
  if (failure.name !== "JobCodeError" && failure.name !== "JobDefinitionError") return failure;
  const advice = SHIPPING_ADVICE.find(([pattern]) => pattern.test(failure.message))?.[1];
  return advice ? { ...failure, message: `${failure.message}\n${advice}` } : failure;
}

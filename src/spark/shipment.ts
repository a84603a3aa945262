// Gathers all that an executor needs besides Node: this runtime, the job with its imports, and a lookup table.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onScratch } from "../core/files.ts";
import { builtFile } from "../core/paths.ts";
import type { PlannedJob, Step } from "../engine/task/step.ts";
import { jobOf, SHIPPED_JOB, shippedLookup } from "./shipped-files.ts";

/** What tasks load that the build leaves out of its bundle. */
const TASK_PACKAGES = ["iconv-lite"];
const MANIFEST = { type: "module", imports: { "#dist/*": "./dist/*" } };

function copyPackage(name: string, importer: string, into: string): void {
  const manifest = createRequire(importer).resolve(`${name}/package.json`);
  const copy = join(into, "node_modules", name);
  cpSync(dirname(manifest), copy, { recursive: true, dereference: true });
  for (const dependency of Object.keys(JSON.parse(readFileSync(manifest, "utf8")).dependencies ?? {}))
    copyPackage(dependency, manifest, into);
}

/** Returns the folder. */
export async function gatherShipment(job: PlannedJob, [step]: Step[], scratch: string): Promise<string> {
  const folder = join(scratch, "shipment");
  const worker = builtFile("worker.cjs");
  const dist = dirname(worker);
  const [code, lookup] = [jobOf(step), step.program.files?.lookup];
  onScratch(folder, () => {
    cpSync(dist, join(folder, "dist"), { recursive: true, filter: (path) => path !== join(dist, "types") });
    writeFileSync(join(folder, "package.json"), JSON.stringify(MANIFEST));
    for (const name of TASK_PACKAGES) copyPackage(name, worker, folder);
    if (lookup) cpSync(lookup, join(folder, shippedLookup(lookup)), { dereference: true });
  });
  if (code) {
    const { bundlePortableJob } = await import("../programs/job-file/bundle.ts");
    await bundlePortableJob(job.sources?.[0] ?? fileURLToPath(code.url), join(folder, SHIPPED_JOB), "./dist/index.js");
  }
  return folder;
}

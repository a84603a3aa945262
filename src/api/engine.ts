// The entry of library.cjs: the engine behind the library's calls. It is CommonJS, which Node loads sooner than ES
// modules, and it is small, so that a job's first thread starts up while the rest is being loaded.
import type { Stats } from "../core/stats.ts";
import { dropSpareThread, startSpareThread } from "../engine/coordinator/new-thread.ts";

export { MapfoldError } from "../core/errors.ts";
export { importPackagesWith } from "../core/import-package.ts";

export type Calls = typeof import("./calls.ts");

export function loadCalls(): Promise<Calls> {
  return import("./calls.ts");
}

export function loadAndCall(options: object | undefined, call: (calls: Calls) => Promise<Stats>): Promise<Stats> {
  startSpareThread(Object.keys(options ?? {}), false);
  return loadCalls().then(call).finally(dropSpareThread);
}

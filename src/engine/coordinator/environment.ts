import { arch, cpus, release, type } from "node:os";
import { argumentsWithoutSecrets } from "../../core/secrets.ts";
import type { Environment } from "../../core/stats.ts";
import { VERSION } from "../../core/version.ts";
import { usableCores, usableMemoryBytes } from "./machine.ts";

/** Only a command has a command line of its own. That of a program which calls the library is none of our business. */
export function describeEnvironment(began: Date, isCommand: boolean): Environment {
  const model = cpus()[0]?.model.trim();
  return {
    version: VERSION,
    ...(isCommand && { commandLine: ["mapfold", ...argumentsWithoutSecrets(process.argv.slice(2))] }),
    date: began.toISOString(),
    processor: model && model !== "unknown" ? model : arch(),
    cores: usableCores(),
    memoryBytes: usableMemoryBytes(),
    system: `${type()} ${release()} ${arch()}`,
    node: process.versions.node,
  };
}

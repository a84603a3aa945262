// Compiles a job once, for this machine or for another, and says what it is made of.
import { realpathSync } from "node:fs";
import { JobDefinitionError, MapfoldError } from "../../../core/errors.ts";
import { builtFile } from "../../../core/paths.ts";
import type { JobContents } from "../../../engine/task/step.ts";
import { Compiler } from "./compiler.ts";
import { Layout, LIBRARY } from "./layout.ts";
import { importsFileSystem, likelyFiles } from "./likely-files.ts";
import { packageOf, packagesBehind } from "./packages.ts";
import { filesNamedBy, requestsOf } from "./requests.ts";
import { prepareTools } from "./tools.ts";

export interface JobSource {
  /** What to call the job in messages. */
  name: string;
  path: string;
  /** With this, the file need not exist. */
  text?: string;
}

export interface CompiledJob {
  /** Its default export is the job. It imports the job's other modules, which it does not hold. */
  modulePath: string;
  /** This reads the packages, so it takes a while. `params` are the values of `-D`. */
  contents(params: string[]): JobContents;
}

/** Returns the module whose default export is the job. */
export function compileEntry(compiler: Compiler, { name, path, text }: JobSource): string {
  try {
    const realPath = text === undefined ? realpathSync(path) : path;
    compiler.sourceOf(realPath, text);
    return compiler.entryFor(realPath);
  } catch (error) {
    if (error instanceof MapfoldError) throw error;
    throw new JobDefinitionError(`can't load ${name}: ${(error as Error).message}`);
  }
}

/** The files that the compiler has met: those of installed packages, and the job's own. */
export function filesOf({ reached, sources }: Compiler, job: JobSource) {
  const named = [...sources.values()].flatMap(filesNamedBy);
  const isReal = (path: string) => path !== builtFile(LIBRARY) && (job.text === undefined || path !== job.path);
  return {
    inPackages: [...reached].filter((path) => isReal(path) && packageOf(path)),
    own: [...new Set([...[...reached].filter((path) => !packageOf(path)), ...named])].filter(isReal),
  };
}

export async function compileJob(job: JobSource, scratch: string): Promise<CompiledJob> {
  await prepareTools();
  const compiler = new Compiler(new Layout(realpathSync(scratch), false));
  return {
    modulePath: compileEntry(compiler, job),
    contents(params) {
      const { own, inPackages } = filesOf(compiler, job);
      const sources = [...compiler.sources.values()];
      const configs = sources.flatMap((source) => source.configs);
      const canOpenFiles = inPackages.length > 0 || sources.some(importsFileSystem);
      return {
        files: [...new Set([...own, ...configs, ...(canOpenFiles ? likelyFiles(sources, params) : [])])].sort(),
        packages: packagesBehind(inPackages).folders,
        code: sources.map(({ code }) => code).join("\n"),
        hasUnnamedCode: sources.some((source) => requestsOf(source).computed.length > 0),
      };
    },
  };
}

// Makes a copy of a job that runs on another machine, where nothing can be compiled: its compiled modules, its
// packages as they are installed, and the files that its code names.
import { copyFileSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { filesAt, statusOf } from "../../../core/code-files.ts";
import { JobDefinitionError } from "../../../core/errors.ts";
import { onScratch } from "../../../core/files.ts";
import { sum } from "../../../core/sum.ts";
import { formatSize, GIB } from "../../../core/units.ts";
import type { ProgramFiles } from "../../../engine/task/step.ts";
import { Compiler } from "./compiler.ts";
import { runtimeImport } from "./emit.ts";
import { compiledName, ENDINGS, Layout } from "./layout.ts";
import { compileEntry, filesOf, type JobSource } from "./load-job.ts";
import { packagesBehind } from "./packages.ts";
import { filesNamedBy, folderIn, type Request, requestsOf, textOf } from "./requests.ts";
import { findFile, isPathLike, isScript } from "./resolve.ts";
import type { Unpacking } from "./restore.ts";
import type { Source } from "./source.ts";

/** Every executor fetches and unpacks all of it. */
const MAX_SHIPPED_BYTES = GIB;
const RUNNABLE_BITS = 0o111;
const KINDS = ["import", "require"] as const;

/** The files whose paths begin with `start`. In the folders that the source itself lies in, it looks no deeper. */
function filesBeginningWith(start: string, source: string): string[] {
  const folder = resolve(dirname(source), folderIn(start));
  if (!isPathLike(start) || !statusOf(folder)?.isDirectory()) return [];
  const paths = readdirSync(folder)
    .filter((name) => name.startsWith(start.slice(folderIn(start).length)))
    .map((name) => join(folder, name));
  return source.startsWith(join(folder, sep)) ? paths : paths.flatMap((path) => filesAt(path));
}

const isLoadable = (path: string) => isScript(path) || /\.(json|node)$/.test(path);

/** Where a source works out a specifier, it may be any of its texts, or a module in a folder that it names. */
function likelyRequests(source: Source): Request[] {
  const { named, computed } = requestsOf(source);
  if (computed.length === 0) return named;
  const specifiers = [
    ...computed.flatMap((start) => filesBeginningWith(start, source.path)),
    ...filesNamedBy(source).flatMap((path) => filesAt(path)),
    ...new Set(source.nodes.flatMap((node) => textOf(node) || [])),
  ].filter((specifier) => !isPathLike(specifier) || isLoadable(findFile(specifier, source.path) ?? ""));
  return [...named, ...specifiers.flatMap((specifier) => KINDS.map((kind) => ({ kind, specifier })))];
}

function checkSize(name: string, paths: string[]): void {
  const sizes = paths.map((path) => sum(filesAt(path).map((file) => statSync(file).size)));
  if (sum(sizes) <= MAX_SHIPPED_BYTES) return;
  const largest = Math.max(...sizes);
  throw new JobDefinitionError(
    `the files and packages that ${name} names take ${formatSize(sum(sizes))}, and at most ` +
      `${formatSize(MAX_SHIPPED_BYTES)} can be shipped to Spark's executors\n` +
      `The largest is ${paths[sizes.indexOf(largest)]}, with ${formatSize(largest)}. Pass large data as an input.`,
  );
}

/** `module` lies within `folder`, and imports nothing from outside it but `mapfold`. */
export function compilePortableJob(job: JobSource, scratch: string): ProgramFiles {
  const layout = new Layout(join(scratch, "portable"), true);
  const compiler = new Compiler(layout, likelyRequests);
  const entry = compileEntry(compiler, job);
  const { own, inPackages } = filesOf(compiler, job);
  const { folders, links } = packagesBehind(inPackages);
  checkSize(job.name, [...own, ...folders]);

  const inCopy = (path: string) => relative(layout.root, layout.copyOf(path)).replaceAll(sep, "/");
  const unpacking: Unpacking = { links: [...links].map(([path, to]) => [inCopy(path), inCopy(to)]), programs: [] };
  for (const file of new Set([...own, ...folders].flatMap((path) => filesAt(path)))) {
    const copy = layout.copyOf(file);
    onScratch(copy, () => {
      mkdirSync(dirname(copy), { recursive: true });
      copyFileSync(file, copy);
    });
    if (statSync(file).mode & RUNNABLE_BITS) unpacking.programs.push(inCopy(file));
  }

  const module = compiledName(join(layout.root, basename(job.path)), `start.${ENDINGS.module}`);
  const text = `${runtimeImport(layout, module)}runtime.restoreCopy(import.meta.dirname, ${JSON.stringify(unpacking)});
export default (await import(${JSON.stringify(layout.urlFrom(module, entry))})).default;\n`;
  return { folder: layout.root, module: compiler.write(module, text) };
}

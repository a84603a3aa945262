// Most job files import nothing but mapfold and Node's own modules. Such a file only needs its types taken out, which
// takes a third of the time that loading and running the bundler does.
import { realpathSync } from "node:fs";
import { isBuiltin } from "node:module";
import { pathToFileURL } from "node:url";
import type { AnyNode } from "acorn";
import { builtFile } from "../../core/paths.ts";
import { descendantsOf } from "../../query/syntax.ts";

/** Spares most other files the attempt. */
const IMPORTS_OTHERS = /\bfrom\s*["']\./;
/** What only the bundler deals with: the file's own place, and CommonJS. */
const NEEDS_BUNDLER = /import\.meta|\b(?:__dirname|__filename|require|module|exports)\b/;

/** Such a name may be a type, which no module exports. The bundler drops it, and Node would refuse it. */
function hasUnusedImport({ body }: { body: AnyNode[] }): boolean {
  const code = body.filter(({ type }) => type !== "ImportDeclaration").flatMap(descendantsOf);
  const used = new Set(code.flatMap((node) => (node.type === "Identifier" ? node.name : [])));
  return body.some(
    (node) => node.type === "ImportDeclaration" && node.specifiers.some(({ local }) => !used.has(local.name)),
  );
}

/** The text of a module that can be loaded from any folder. Nothing if the file must be bundled, or has a fault. */
export async function loneModule(jobPath: string, source: string): Promise<string | undefined> {
  if (/\.c[jt]s$/.test(jobPath) || IMPORTS_OTHERS.test(source)) return undefined;
  const { parseSync, transformSync } = await import("rolldown/utils");
  const path = realpathSync(jobPath);
  const options = { target: `node${process.versions.node}`, sourcemap: true };
  const { code, map, errors } = transformSync(path, source, options);
  if (errors.length > 0 || NEEDS_BUNDLER.test(code)) return undefined;
  const { module, program } = parseSync("job.mjs", code);
  const { staticImports, staticExports, dynamicImports } = module;
  const requests = staticImports.map(({ moduleRequest }) => moduleRequest).filter(({ value }) => !isBuiltin(value));
  const exportsOthers = staticExports.some(({ entries }) => entries.some(({ moduleRequest }) => moduleRequest));
  if (exportsOthers || dynamicImports.length > 0 || requests.some(({ value }) => value !== "mapfold")) return undefined;
  if (hasUnusedImport(program as { body: AnyNode[] })) return undefined;

  const ours = JSON.stringify(pathToFileURL(builtFile("index.js")).href);
  const linked = requests.reduceRight((text, { start, end }) => text.slice(0, start) + ours + text.slice(end), code);
  const sourceMap = Buffer.from(JSON.stringify({ ...map, sources: [pathToFileURL(path).href] })).toString("base64");
  // Written in one piece, the comment would be taken for that of this file by tools that read the build.
  return [`${linked}\n//#`, `sourceMappingURL=data:application/json;base64,${sourceMap}\n`].join(" ");
}

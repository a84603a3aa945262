// Parsing and compiling the large bundles is a fifth of a small job's time. So the build stores V8's bytecode
// beside each, and puts a few lines in its place that start from there. Any other version of Node compiles the source.
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import type { Plugin, PluginContext } from "rolldown";

/** Code that comes from a cache can't use `import()`, so it is given this function for that. */
const IMPORT = "importFromLoader";

function withoutImportCalls(plugin: PluginContext, code: string): string {
  const starts: number[] = [];
  const visit = (node: any): void => {
    if (node.type === "ImportExpression") starts.push(node.start);
    for (const child of Object.values(node)) if (typeof child === "object" && child !== null) visit(child);
  };
  visit(plugin.parse(code));
  for (const start of starts.sort((a, b) => b - a))
    code = code.slice(0, start) + IMPORT + code.slice(start + "import".length);
  return code;
}

/** Node reads ASCII several times as fast as other text. */
function asAscii(code: string): string {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function bytecodeOf(source: string, filename: string): Buffer {
  // Stack traces get this name, since the path where the file will be installed is not known.
  // V8 would leave each function until its first call. The flag is part of a cache's signature, so it is set back.
  setFlagsFromString("--no-lazy");
  const script = new Script(source, { filename });
  setFlagsFromString("--lazy");
  return script.createCachedData();
}

function loaderOf(name: string): string {
  return `"use strict";
const { readFileSync } = require("node:fs");
const filename = __dirname + "/${name}.source";
const isBuildsNode = process.version + process.arch === "${process.version}${process.arch}";
const cachedData = isBuildsNode ? readFileSync(__dirname + "/${name}.bytecode") : undefined;
const script = new (require("node:vm").Script)(readFileSync(filename, "utf8"), { filename, cachedData });
script.runInThisContext()(exports, require, module, __filename, __dirname, (specifier) => import(specifier));
`;
}

/** `fileName` is one of the bundle's CommonJS files. */
export function codeCache(fileName: string): Plugin {
  return {
    name: "code-cache",
    writeBundle({ dir }, bundle) {
      const path = join(dir!, fileName);
      const [, shebang = "", code] = /^(#!.*\n)?([^]*)$/.exec((bundle[fileName] as { code: string }).code)!;
      const body = asAscii(withoutImportCalls(this, code));
      const source = `(function (exports, require, module, __filename, __dirname, ${IMPORT}) {${body}\n})`;
      writeFileSync(`${path}.source`, source);
      writeFileSync(`${path}.bytecode`, bytecodeOf(source, `mapfold:${basename(fileName)}`));
      writeFileSync(path, shebang + loaderOf(basename(fileName)));
    },
  };
}

// Writes the text of a compiled module, and of the small modules that serve it. No line of the source moves.
import { pathToFileURL } from "node:url";
import { builtFile } from "../../../core/paths.ts";
import { compiledName, ENDINGS, type Layout, MODULE_EXPORT, RUNTIME } from "./layout.ts";
import { isImportMeta } from "./requests.ts";
import type { ScopeSpec } from "./runtime.ts";
import { type Binding, NAMESPACE, type Source, type StaticImport } from "./source.ts";

/** Each is as long as the syntax that it replaces, so that no column moves. */
const IMPORT_CALL = "$mport";
const IMPORT_META = "$mport$meta";

const quoted = JSON.stringify;

export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** A statement's bindings, taken from `url`. A bridge exports the namespace under a name. */
export function bindingsText({ keyword }: StaticImport, bindings: Binding[], url: string, isBridge = false): string {
  const from = `from ${quoted(url)};`;
  if (keyword === "export *") return `export * ${from}`;
  const statements = bindings.map(({ imported, as }) => {
    const name = keyword === "export" ? quoted(as) : as;
    const clause = imported === NAMESPACE && !isBridge ? `* as ${name}` : `{ ${quoted(imported)} as ${name} }`;
    return `${keyword} ${clause} ${from}`;
  });
  return statements.join("") || `import ${quoted(url)};`;
}

export const runtimeImport = (layout: Layout, from: string) =>
  `import runtime from ${quoted(layout.urlFrom(from, builtFile(RUNTIME)))};\n`;

/** A module that exports names of the one at `url`, whether Node can see them in its text or not. */
export interface Bridge {
  url: string;
  names: string[];
  followsNode: boolean;
  /** It also passes on all that Node can see. */
  isStar?: boolean;
  /** The names follow later assignments. */
  isLive: boolean;
}

export function bridgeText(
  layout: Layout,
  file: string,
  { url, followsNode, isStar, isLive, ...bridge }: Bridge,
): string {
  const names = [...new Set(bridge.names)];
  const valueOf = (name: string) => (name === NAMESPACE ? "namespace" : `namespace[${quoted(name)}]`);
  // Node 20 reports an exception twice if it comes from CommonJS that an `import` statement has loaded.
  const isRequired = url.endsWith(compiledName("", ENDINGS.commonjs));
  return [
    runtimeImport(layout, file),
    `const url = import.meta.resolve(${quoted(url)});`,
    isRequired ? "const imported = runtime.requireUrl(url);" : `import * as imported from ${quoted(url)};`,
    isStar ? `export * from ${quoted(url)};` : "",
    `const namespace = runtime.namespaceOf(url, imported, ${followsNode});`,
    ...names.map((name, index) => `let value${index}; export { value${index} as ${quoted(name)} };`),
    `function update() { ${names.map((name, index) => `value${index} = ${valueOf(name)};`).join(" ")} }`,
    "update();",
    isLive ? `runtime.followExports(url, imported, ${quoted(names)}, update);` : "",
  ].join("\n");
}

/** CommonJS that exports what a file holds. */
export function requireText(path: string): string {
  const text = `require("node:fs").readFileSync(require.resolve(${quoted(path)}), "utf8")`;
  return `module.exports = ${path.endsWith(".txt") ? text : `module.require(${quoted(path)})`};\n`;
}

/** Node 20 can't `require` a module that an `import` has read but not yet run. It can through another module. */
export function forRequireText(url: string, hasDefault: boolean): string {
  return `export * from ${quoted(url)};\n${hasDefault ? `export { default } from ${quoted(url)};\n` : ""}`;
}

/** The module from which an ES module imports its own scope. An import is there before any code of a cycle runs. */
export function scopeText(layout: Layout, file: string, spec: ScopeSpec): string {
  return `${runtimeImport(layout, file)}export const { require, __dirname, __filename, importCall, importMeta } =
  runtime.scopeOf(import.meta.filename, ${quoted(spec)});\n`;
}

function scopeEdits({ nodes }: Source): Edit[] {
  return nodes
    .filter((node) => node.type === "ImportExpression" || isImportMeta(node))
    .map(({ type, start, end }) =>
      type === "ImportExpression"
        ? { start, end: start + IMPORT_CALL.length, text: IMPORT_CALL }
        : { start, end, text: IMPORT_META },
    );
}

const placeNamesOf = ({ freeNames }: Source) =>
  ["require", "__dirname", "__filename"].filter((name) => freeNames.has(name));

export function needsScope(source: Source): boolean {
  return source.format === "commonjs" || placeNamesOf(source).length > 0 || scopeEdits(source).length > 0;
}

export function moduleHeader(source: Source, scopeUrl: string | undefined): string {
  const names = [...placeNamesOf(source), `importCall as ${IMPORT_CALL}`, `importMeta as ${IMPORT_META}`];
  const { freeNames, format } = source;
  return [
    scopeUrl && `import { ${names.join(", ")} } from ${quoted(scopeUrl)};`,
    "var $module = { exports: {} };",
    freeNames.has("module") && "var module = $module;",
    freeNames.has("exports") && "var exports = $module.exports;",
    format === "mixed" && `export { $module as ${quoted(MODULE_EXPORT)} };`,
  ]
    .filter(Boolean)
    .join("");
}

export function commonJsHeader({ code }: Source, runtime: string, spec: ScopeSpec): string {
  const directive = /^"use strict";$/m.test(code) ? '"use strict";' : "";
  const names = `require, __dirname, __filename, importCall: ${IMPORT_CALL}, importMeta: ${IMPORT_META}`;
  const scope = `require(${quoted(runtime)}).scopeOf(__filename, ${quoted(spec)})`;
  return `${directive}var { ${names} } = ${scope}; module.require = require;`;
}

/** `header` takes one line. The source map names the source's file on this machine. */
export function compiledText(source: Source, header: string, importEdits: Edit[]): string {
  const { path, code, map, leftovers } = source;
  const edits = [...importEdits, ...scopeEdits(source), ...leftovers.map((span) => ({ ...span, text: "" }))];
  let text = `${header}\n`;
  let done = 0;
  for (const edit of edits.sort((a, b) => a.start - b.start)) {
    text += code.slice(done, edit.start) + edit.text + code.slice(edit.start, edit.end).replace(/[^\n]/g, "");
    done = edit.end;
  }
  const shifted = { ...map, sources: [pathToFileURL(path).href], mappings: `;${map.mappings}` };
  const encoded = Buffer.from(quoted(shifted)).toString("base64");
  // Written in one piece, the comment would be taken for that of this file by tools that read the build.
  return [`${text}${code.slice(done)}\n//#`, `sourceMappingURL=data:application/json;base64,${encoded}\n`].join(" ");
}

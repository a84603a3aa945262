// Takes the types out of one source file, and notes what it imports and exports.
import { stripVTControlCharacters } from "node:util";
import type { AnyNode, Identifier, Literal } from "acorn";
import { childrenOf } from "../../../query/syntax.ts";
import { compilerTools } from "./tools.ts";

/** Every source may use these, whatever its kind. */
const COMMONJS_NAMES = ["require", "__dirname", "__filename", "module", "exports"];
/** The compiler is asked to import them from here, which tells the ones that a source uses and does not declare. */
const FREE_NAMES = "mapfold:free-names";

/** Stands for a module's namespace, in place of the name of an export. */
export const NAMESPACE = "*";

interface Span {
  start: number;
  end: number;
}

export interface Binding {
  imported: string;
  /** The local name, or in an `export … from` the exported one. */
  as: string;
  /** The source only exports it again, so it may be a type. */
  isPassedOn: boolean;
}

/** An `import` or an `export … from` statement. */
export interface StaticImport extends Span {
  specifier: string;
  keyword: "import" | "export" | "export *";
  bindings: Binding[];
}

export interface Source {
  path: string;
  code: string;
  map: { mappings: string };
  /** The tsconfig files that it was compiled by. */
  configs: string[];
  nodes: AnyNode[];
  /** `mixed` has the syntax of an ES module, but exports through `module.exports`. */
  format: "module" | "commonjs" | "mixed";
  imports: StaticImport[];
  /** Without those of an `export *`. */
  exportedNames: Set<string>;
  freeNames: Set<string>;
  /** Statements that must not stay in the code. */
  leftovers: Span[];
}

const nameOf = (node: Identifier | Literal) => (node.type === "Identifier" ? node.name : String(node.value));

function nodesOutsideImports(body: AnyNode[]): AnyNode[] {
  const nodes = body.filter(({ type }) => type !== "ImportDeclaration");
  for (const node of nodes)
    if (node.type !== "ExportSpecifier") for (const child of childrenOf(node)) nodes.push(child);
  return nodes;
}

function staticImportsOf(body: AnyNode[], nodes: AnyNode[]): StaticImport[] {
  const used = new Set(nodes.filter((node) => node.type === "Identifier").map(nameOf));
  const exported = new Set(nodes.filter((node) => node.type === "ExportSpecifier").map(({ local }) => nameOf(local)));
  return body.flatMap((node): StaticImport | [] => {
    if (!("source" in node) || !node.source) return [];
    const statement = { start: node.start, end: node.end, specifier: nameOf(node.source as Literal) };
    if (node.type === "ImportDeclaration") {
      const bindings = node.specifiers.map((part) => {
        const whole = part.type === "ImportDefaultSpecifier" ? "default" : NAMESPACE;
        const imported = part.type === "ImportSpecifier" ? nameOf(part.imported) : whole;
        return { imported, as: part.local.name, isPassedOn: !used.has(part.local.name) };
      });
      // A name that nothing uses may be a type, which no module exports.
      const isKept = ({ as }: Binding) => used.has(as) || exported.has(as) || statement.specifier === FREE_NAMES;
      return { ...statement, keyword: "import", bindings: bindings.filter(isKept) };
    }
    if (node.type === "ExportAllDeclaration") {
      const bindings = node.exported ? [{ imported: NAMESPACE, as: nameOf(node.exported), isPassedOn: false }] : [];
      return { ...statement, keyword: node.exported ? "export" : "export *", bindings };
    }
    if (node.type !== "ExportNamedDeclaration") return [];
    const bindings = node.specifiers.map(({ local, exported: as }) => ({
      imported: nameOf(local),
      as: nameOf(as),
      isPassedOn: true,
    }));
    return { ...statement, keyword: "export", bindings };
  });
}

function withoutTypes(path: string, text: string) {
  const { code, map, errors, tsconfigFilePaths } = compilerTools().transformSync(path, text, {
    target: `node${process.versions.node}`,
    sourcemap: true,
    inject: Object.fromEntries(COMMONJS_NAMES.map((name) => [name, [FREE_NAMES, name]])),
  });
  if (errors.length > 0)
    throw new Error(stripVTControlCharacters(errors[0].message).trimEnd().replace("[PARSE_ERROR]", "syntax error:"));
  // A `#!` line is allowed only at the very top, where the loader puts a line of its own.
  return { code: code.replace(/^#!/, "//"), map: map!, configs: tsconfigFilePaths };
}

/** Throws if it has a syntax error. Its syntax decides its format, not its name. */
export function parseSource(path: string, text: string): Source {
  const { code, map, configs } = withoutTypes(path, text);
  const { program, module } = compilerTools().parseSync("source.js", code);
  const body = program.body as AnyNode[];
  const nodes = nodesOutsideImports(body);
  const statements = staticImportsOf(body, nodes);
  const leftovers = statements.filter(({ specifier }) => specifier === FREE_NAMES);
  const imports = statements.filter(({ specifier }) => specifier !== FREE_NAMES);
  const freeNames = new Set(leftovers.flatMap(({ bindings }) => bindings.map(({ as }) => as)));
  const exports = module.staticExports.flatMap(({ entries }) => entries);
  const exportedNames = new Set(
    exports.flatMap(({ exportName }) => (exportName.kind === "Default" ? "default" : (exportName.name ?? []))),
  );
  const isModule =
    /\.m[jt]s$/.test(path) ||
    imports.length > 0 ||
    body.some(({ type }) => type.startsWith("Export")) ||
    awaitsAtTop(body);
  const isMixed = exports.length === 0 && (freeNames.has("module") || freeNames.has("exports"));
  const format = !isModule ? "commonjs" : isMixed ? "mixed" : "module";
  return { path, code, map, configs, nodes, format, imports, exportedNames, freeNames, leftovers };
}

function awaitsAtTop(nodes: AnyNode[]): boolean {
  return nodes.some(
    (node) =>
      node.type === "AwaitExpression" ||
      (node.type === "ForOfStatement" && node.await) ||
      (!("params" in node) && awaitsAtTop(childrenOf(node))),
  );
}

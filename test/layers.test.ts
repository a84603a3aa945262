import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { parseSync, Visitor } from "rolldown/utils";
import { expect, test } from "vitest";
import { ROOT } from "./helpers.ts";

const SOURCE = join(ROOT, "src");

/** A folder imports only from itself and from earlier rows. */
const LAYERS = [
  ["core"],
  ["kernels"],
  ["encoding", "formats"],
  ["job", "input", "shuffle", "output"],
  ["engine/task"],
  ["engine/cache"],
  ["engine/coordinator"],
  ["query"],
  ["programs"],
  ["worker"],
  ["spark", "report", "benchmark", "hadoop"],
  ["api"],
  ["index.ts"],
  ["cli"],
];

/** The only import that leaves `src`. */
const EXCEPTIONS = ["core/version.ts imports ../package.json"];

const FILES = readdirSync(SOURCE, { recursive: true, encoding: "utf8" })
  .filter((name) => /\.[cm]?[jt]s$/.test(name))
  .map((name) => name.replaceAll(sep, "/"));

const folderOf = (path: string) => LAYERS.flat().find((folder) => `${path}/`.startsWith(`${folder}/`));
const rowOf = (folder?: string) => LAYERS.findIndex((row) => row.includes(folder!));

/** The modules that the code names in an import or a re-export of any kind. */
function specifiersIn(code: string): string[] {
  const { program, errors } = parseSync("module.ts", code);
  expect(errors).toEqual([]);
  const specifiers: string[] = [];
  const note = ({ source }) => void (typeof source?.value === "string" && specifiers.push(source.value));
  new Visitor({
    ImportDeclaration: note,
    ImportExpression: note,
    TSImportType: note,
    ExportNamedDeclaration: note,
    ExportAllDeclaration: note,
  }).visit(program);
  return specifiers;
}

function mayImport(file: string, specifier: string, target: string): boolean {
  // The package's own name and its `#` names lead to the build, which holds every layer.
  if (!specifier.startsWith(".")) return !/^(#|\/|mapfold\b)/.test(specifier);
  const [own, other] = [folderOf(file), folderOf(target)];
  return other !== undefined && (other === own || rowOf(other) < rowOf(own));
}

function forbiddenImports(file: string, code: string): string[] {
  return specifiersIn(code).flatMap((specifier) => {
    const target = specifier.startsWith(".") ? posix.join(posix.dirname(file), specifier) : specifier;
    return mayImport(file, specifier, target) ? [] : `${file} imports ${target}`;
  });
}

test("every file is in a layer, and every layer has files", () => {
  expect(FILES.filter((file) => !folderOf(file))).toEqual([]);
  expect(new Set(FILES.map(folderOf))).toEqual(new Set(LAYERS.flat()));
});

test("a folder imports only from the layers below its own", () => {
  const found = FILES.flatMap((file) => forbiddenImports(file, readFileSync(join(SOURCE, file), "utf8")));
  expect(found.sort()).toEqual(EXCEPTIONS);
});

test("only core/platform asks which system it runs on", () => {
  const asking = FILES.filter((file) =>
    /process\.platform|\bplatform\(\)/.test(readFileSync(join(SOURCE, file), "utf8")),
  );
  expect(asking).toEqual(["core/platform/system.ts"]);
});

test("the Spark back end knows no particular program", () => {
  const specifiers = FILES.filter((file) => folderOf(file) === "spark").flatMap((file) =>
    specifiersIn(readFileSync(join(SOURCE, file), "utf8")),
  );
  expect(specifiers.filter((specifier) => /\/(programs|query)\//.test(specifier))).toEqual([]);
});

test.each([
  ["core/a.ts", 'import { b } from "../cli/b.ts"'],
  ["core/a.ts", 'import "../cli/b.ts"'],
  ["core/a.ts", 'export * from "../cli/b.ts"'],
  ["core/a.ts", 'export type { B } from "../cli/b.ts"'],
  ["core/a.ts", 'await import(\n"../cli/b.ts")'],
  ["core/a.ts", 'type A = import("../cli/b.ts").B'],
  ["core/a.ts", 'import "mapfold"'],
  ["cli/a.ts", 'import "../../scripts/b.ts"'],
  ["input/a.ts", 'import "../output/b.ts"'],
  ["engine/task/a.ts", 'import "../coordinator/b.ts"'],
])("the check notices, in %s, %j", (file, code) => {
  expect(forbiddenImports(file, code)).toHaveLength(1);
});

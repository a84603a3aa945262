// Compiles a job's own files one by one, and points their imports at each other. Packages stay as they are.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import { threadId } from "node:worker_threads";
import { onScratch } from "../../../core/files.ts";
import { builtFile } from "../../../core/paths.ts";
import * as emit from "./emit.ts";
import { ENDINGS, type Layout, LIBRARY, RUNTIME } from "./layout.ts";
import { type Request, requestsOf } from "./requests.ts";
import * as files from "./resolve.ts";
import type { Link, ScopeSpec } from "./runtime.ts";
import { type Binding, NAMESPACE, parseSource, type Source, type StaticImport } from "./source.ts";

/** The job's own code, and TypeScript anywhere, since Node can't run that. */
const isCompiled = (path: string) =>
  path !== builtFile(LIBRARY) && files.isScript(path) && (!files.isInPackage(path) || !/\.[cm]?js$/.test(path));
/** JSON, add-ons and the like, which `import` would refuse. */
const needsRequire = (path: string) => !files.isScript(path);

export class Compiler {
  readonly layout: Layout;
  /** Every file that the compiled code may load, by its real path. */
  readonly reached = new Set<string>();
  readonly sources = new Map<string, Source>();
  readonly #written = new Set<string>();
  readonly #requestsOf: (source: Source) => Request[];

  /** `requests` says what to compile ahead for a source, besides its `import` statements. */
  constructor(layout: Layout, requests = (source: Source) => requestsOf(source).named) {
    this.layout = layout;
    this.#requestsOf = requests;
  }

  /** With `text`, the file need not exist. */
  sourceOf(path: string, text?: string): Source {
    if (!this.sources.has(path)) this.sources.set(path, parseSource(path, text ?? readFileSync(path, "utf8")));
    return this.sources.get(path)!;
  }

  /** Compiles a file and all that it imports, and returns the file to load for it. Throws if any has a fault. */
  compile(path: string, kind: files.RequestKind): string {
    const needed = new Set([path]);
    for (const own of needed) {
      if (!isCompiled(own) || this.#written.has(own)) continue;
      for (const statement of this.sourceOf(own).imports) needed.add(this.#targetOf(statement, own) ?? own);
    }
    for (const own of needed) this.reached.add(own);
    const fresh = [...needed].filter((own) => !this.#written.has(own));
    for (const own of fresh) this.#written.add(own);
    for (const own of fresh) {
      if (isCompiled(own)) this.#writeModule(this.sourceOf(own));
      else if (needsRequire(own)) this.#writeRequire(own);
    }
    return kind === "require" ? this.#fileToRequire(path) : this.#fileToImport(path);
  }

  /** A module whose default export is that of the file. */
  entryFor(path: string): string {
    const file = this.compile(path, "import");
    return this.#isModule(path) ? file : this.#writeBridge(path, "entry", file, ["default"], false);
  }

  /** Threads that compile the same source write the same text, and none may read half a file. */
  write(file: string, text: string): string {
    if (existsSync(file)) return file;
    onScratch(file, () => {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(`${file}.${threadId}`, text);
      renameSync(`${file}.${threadId}`, file);
    });
    return file;
  }

  #targetOf({ specifier }: StaticImport, importer: string): string | undefined {
    if (files.needsNoFile(specifier)) return undefined;
    const target = files.resolveSpecifier(specifier, importer, "import");
    if (!target) throw new Error(`${relative(".", importer)} imports "${specifier}", which can't be found`);
    return target;
  }

  #isModule(path: string): boolean {
    if (isCompiled(path)) return this.sourceOf(path).format === "module";
    return path === builtFile(LIBRARY) || (!needsRequire(path) && files.isDeclaredModule(path));
  }

  #fileToImport(path: string): string {
    if (path === builtFile(LIBRARY)) return path;
    if (!isCompiled(path) && !needsRequire(path)) return this.layout.placeOf(path);
    const isCommonJs = needsRequire(path) || this.sourceOf(path).format === "commonjs";
    return this.layout.compiled(path, isCommonJs ? ENDINGS.commonjs : ENDINGS.module);
  }

  #fileToRequire(path: string): string {
    const imported = this.#fileToImport(path);
    const source = isCompiled(path) ? this.sourceOf(path) : undefined;
    if (source ? source.format === "commonjs" : path !== builtFile(LIBRARY)) return imported;
    const file = this.layout.compiled(path, ENDINGS.forRequire);
    const hasDefault = source?.exportedNames.has("default") ?? false;
    return this.write(file, emit.forRequireText(this.layout.urlFrom(file, imported), hasDefault));
  }

  /** Whether the job's own code is known to export this name. */
  #exportsName(path: string | undefined, name: string, seen = new Set<string>()): boolean {
    if (!path || !isCompiled(path) || seen.has(path)) return false;
    const { exportedNames, imports } = this.sourceOf(path);
    const passesOn = (statement: StaticImport) =>
      statement.keyword === "export *" && this.#exportsName(this.#targetOf(statement, path), name, seen.add(path));
    return exportedNames.has(name) || imports.some(passesOn);
  }

  #writeRequire(path: string): void {
    const file = this.#fileToImport(path);
    const name = JSON.stringify(this.layout.pathFrom(file, this.layout.placeOf(path)));
    this.write(file, `module.exports = module.require(${name});\n`);
  }

  #writeBridge(owner: string, name: string, target: string, names: string[], followsNode: boolean): string {
    const file = this.layout.compiled(owner, `${name}.${ENDINGS.module}`);
    return this.write(file, emit.bridgeText(this.layout, file, this.#urlOf(file, target), names, followsNode));
  }

  #urlOf(from: string, target: string): string {
    return files.needsNoFile(target) ? target : this.layout.urlFrom(from, target);
  }

  /** Names come through a bridge if Node may not find them: those of CommonJS, and those that may be types. */
  #relink(statement: StaticImport, importer: string): string {
    const file = this.#fileToImport(importer);
    const path = this.#targetOf(statement, importer);
    const target = path ? this.#fileToImport(path) : statement.specifier;
    const isModule = !path || this.#isModule(path);
    const mayBeType = ({ imported, isPassedOn }: Binding) =>
      isPassedOn && imported !== NAMESPACE && files.isTypeScript(importer) && !this.#exportsName(path, imported);
    const bridged = statement.bindings.filter((binding) => !isModule || mayBeType(binding));
    const direct = statement.bindings.filter((binding) => !bridged.includes(binding));
    const text = emit.bindingsText(statement, direct, this.#urlOf(file, target));
    if (bridged.length === 0 && (isModule || statement.keyword === "export *")) return text;
    const names = bridged.map(({ imported }) => imported);
    const bridge = this.#writeBridge(
      importer,
      String(statement.start),
      target,
      names,
      files.isDeclaredModule(importer),
    );
    return (isModule ? text : "") + emit.bindingsText(statement, bridged, this.#urlOf(file, bridge), true);
  }

  /** A module that is missing or has a fault matters only if the code goes on to load it. */
  #linksOf(source: Source, from: string): Link[] {
    const { layout } = this;
    return this.#requestsOf(source).flatMap(({ kind, specifier }) => {
      const target = !files.needsNoFile(specifier) && files.resolveSpecifier(specifier, source.path, kind);
      if (!target) return [];
      this.reached.add(target);
      const place = target === builtFile(LIBRARY) ? target : layout.placeOf(target);
      const link = { kind, specifier, path: layout.pathFrom(from, place) };
      try {
        return { ...link, file: layout.pathFrom(from, this.compile(target, kind)) };
      } catch (error) {
        return { ...link, fault: (error as Error).message };
      }
    });
  }

  #headerOf(source: Source, file: string): string {
    if (!emit.needsScope(source)) return emit.moduleHeader(source, undefined);
    const { layout } = this;
    const spec: ScopeSpec = {
      path: layout.pathFrom(file, layout.placeOf(source.path)),
      root: layout.isPortable ? undefined : relative(dirname(file), layout.root),
      followsNode: files.isDeclaredModule(source.path),
      links: this.#linksOf(source, file),
    };
    if (source.format === "commonjs")
      return emit.commonJsHeader(source, layout.pathFrom(file, builtFile(RUNTIME)), spec);
    const scope = layout.compiled(source.path, `scope.${ENDINGS.module}`);
    return emit.moduleHeader(source, layout.urlFrom(file, this.write(scope, emit.scopeText(layout, scope, spec))));
  }

  #writeModule(source: Source): void {
    const file = this.#fileToImport(source.path);
    const edits = source.imports.map((statement) => ({ ...statement, text: this.#relink(statement, source.path) }));
    this.write(file, emit.compiledText(source, this.#headerOf(source, file), edits));
  }
}

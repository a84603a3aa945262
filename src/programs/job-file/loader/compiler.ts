// Compiles a job's own files one by one, and points their imports at each other. Packages stay as they are.
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { threadId } from "node:worker_threads";
import { onScratch } from "../../../core/files.ts";
import { builtFile } from "../../../core/paths.ts";
import * as emit from "./emit.ts";
import { isCompiled, SourceGraph, targetOf } from "./graph.ts";
import { ENDINGS, type Layout, LIBRARY, RUNTIME } from "./layout.ts";
import { type Request, requestsOf } from "./requests.ts";
import * as files from "./resolve.ts";
import type { Link, ScopeSpec } from "./runtime.ts";
import { type Binding, NAMESPACE, type Source, type StaticImport } from "./source.ts";

/** JSON, add-ons and the like, which `import` would refuse. */
const needsRequire = (path: string) => !files.isScript(path);

export class Compiler extends SourceGraph {
  readonly layout: Layout;
  /** Every file that the compiled code may load, by its real path. */
  readonly reached = new Set<string>();
  readonly #written = new Set<string>();
  readonly #requestsOf: (source: Source) => Request[];

  /** `requests` says what to compile ahead for a source, besides its `import` statements. */
  constructor(layout: Layout, requests = (source: Source) => requestsOf(source).named) {
    super();
    this.layout = layout;
    this.#requestsOf = requests;
  }

  /** Compiles a file and all that it imports, and returns the file to load for it. Throws if any has a fault. */
  compile(path: string, kind: files.RequestKind): string {
    const needed = new Set([path]);
    for (const own of needed) {
      if (!isCompiled(own) || this.#written.has(own)) continue;
      for (const statement of this.sourceOf(own).imports) needed.add(targetOf(statement, own) ?? own);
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
    return this.isModule(path)
      ? file
      : this.#writeBridge(path, "entry", path, { names: ["default"], followsNode: false });
  }

  /** Threads that compile the same source write the same text, and none may read half a file. */
  write(file: string, text: string): string {
    if (existsSync(file)) return file;
    onScratch(file, () => {
      if (this.layout.isPortable) mkdirSync(dirname(file), { recursive: true });
      writeFileSync(`${file}.${threadId}`, text);
      renameSync(`${file}.${threadId}`, file);
    });
    return file;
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

  #writeRequire(path: string): void {
    const file = this.#fileToImport(path);
    this.write(file, emit.requireText(this.layout.pathFrom(file, this.layout.placeOf(path))));
  }

  /** `target` is a real path, or the specifier of one of Node's modules. */
  #writeBridge(
    owner: string,
    name: string,
    target: string,
    bridge: Pick<emit.Bridge, "names" | "followsNode" | "isStar">,
  ): string {
    const file = this.layout.compiled(owner, `${name}.${ENDINGS.module}`);
    const isLive = !files.needsNoFile(target) && isCompiled(target) && !this.isModule(target);
    return this.write(file, emit.bridgeText(this.layout, file, { ...bridge, url: this.#urlOf(file, target), isLive }));
  }

  #urlOf(from: string, target: string): string {
    return files.needsNoFile(target) ? target : this.layout.urlFrom(from, this.#fileToImport(target));
  }

  /** Names come through a bridge if Node may not find them: those of CommonJS, and those that may be types. */
  #relink(statement: StaticImport, importer: string): string {
    const file = this.#fileToImport(importer);
    const path = targetOf(statement, importer);
    const target = path ?? statement.specifier;
    const isModule = !path || this.isModule(path);
    const mayBeType = ({ imported, isPassedOn }: Binding) =>
      isPassedOn && imported !== NAMESPACE && files.isTypeScript(importer) && !this.exportsName(path, imported);
    const bridged = statement.bindings.filter((binding) => !isModule || mayBeType(binding));
    const direct = statement.bindings.filter((binding) => !bridged.includes(binding));
    const text = isModule ? emit.bindingsText(statement, direct, this.#urlOf(file, target)) : "";
    if (isModule && bridged.length === 0) return text;

    const isStar = statement.keyword === "export *";
    const names = isStar ? this.starNamesOf(target) : bridged.map(({ imported }) => imported);
    const followsNode = files.isDeclaredModule(importer);
    const bridge = this.#writeBridge(importer, String(statement.start), target, { names, followsNode, isStar });
    return text + emit.bindingsText(statement, bridged, this.layout.urlFrom(file, bridge), true);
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
      isPortable: layout.isPortable,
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

// What compiled modules call as they run, so that each behaves as if it lay where its source does. It is built into a
// file of its own, which only a job that needs it loads.
import { existsSync } from "node:fs";
import Module, { createRequire, syncBuiltinESMExports } from "node:module";
import { dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { builtFile } from "../../../core/paths.ts";
import { Compiler } from "./compiler.ts";
import { moduleIn, namespaceOf } from "./interop.ts";
import { compiledName, ENDINGS, Layout, LIBRARY } from "./layout.ts";
import { findFile, isPathLike, needsNoFile, type RequestKind, resolveSpecifier } from "./resolve.ts";

export { followExports, namespaceOf, requireUrl } from "./interop.ts";
export { restoreCopy } from "./restore.ts";

/** A request that was seen when its module was compiled. The paths are relative to the compiled module. */
export interface Link {
  kind: RequestKind;
  specifier: string;
  path: string;
  /** What to load, or else why it could not be compiled. */
  file?: string;
  fault?: string;
}

export interface ScopeSpec {
  /** Of the source. */
  path: string;
  /** The job is a copy for another machine, where nothing more can be compiled. */
  isPortable: boolean;
  /** A default import of CommonJS is `module.exports` as in Node, even if that was compiled from an ES module. */
  followsNode: boolean;
  links: Link[];
}

const nodeCreateRequire = createRequire;
const requires = new Map<string, NodeJS.Require>();
let compiler: Compiler | undefined;

// For one of the job's own modules, `createRequire` gives that module's `require`.
Module.createRequire = (place) =>
  requires.get(String(place).startsWith("file:") ? fileURLToPath(place) : String(place)) ?? nodeCreateRequire(place);
syncBuiltinESMExports();

class Scope {
  readonly path: string;
  readonly #folder: string;
  readonly #spec: ScopeSpec;
  readonly #links = new Map<string, Partial<Link>>();

  constructor(file: string, spec: ScopeSpec) {
    this.#folder = dirname(file);
    this.#spec = spec;
    this.path = this.#absolute(spec.path);
    for (const { kind, specifier, path, file, fault } of spec.links)
      this.#links.set(kind + specifier, { path: this.#absolute(path), file: file && this.#absolute(file), fault });
  }

  #absolute(path: string): string {
    return path === "mapfold" ? builtFile(LIBRARY) : resolve(this.#folder, path);
  }

  /** The file that the specifier stands for. */
  locate(specifier: string, kind: RequestKind): string | undefined {
    const known = this.#links.get(kind + specifier)?.path;
    if (known) return known;
    if (!this.#spec.isPortable) return resolveSpecifier(specifier, this.path, kind);
    if (isPathLike(specifier)) return findFile(specifier, this.path);
    try {
      return nodeCreateRequire(this.path).resolve(specifier);
    } catch {
      return undefined;
    }
  }

  notFound(specifier: string, kind: RequestKind): Error {
    const code = kind === "import" ? "ERR_MODULE_NOT_FOUND" : "MODULE_NOT_FOUND";
    return Object.assign(new Error(`Cannot find module '${specifier}' imported from ${this.path}`), { code });
  }

  /** The file that Node is to load for the specifier. */
  fileFor(specifier: string, kind: RequestKind): string {
    const link = this.#links.get(kind + specifier);
    if (link?.fault) throw new SyntaxError(link.fault);
    if (link?.file) return link.file;
    const path = this.locate(specifier, kind);
    if (!path) throw this.notFound(specifier, kind);
    const file = this.#compiled(path, kind);
    this.#links.set(kind + specifier, { path, file });
    return file;
  }

  #compiled(path: string, kind: RequestKind): string {
    if (!this.#spec.isPortable) return (compiler ??= new Compiler(new Layout(this.#folder, false))).compile(path, kind);
    const endings = [kind === "require" ? ENDINGS.forRequire : ENDINGS.module, ENDINGS.commonjs];
    return endings.map((ending) => compiledName(path, ending)).find(existsSync) ?? path;
  }
}

function requireOf(scope: Scope): NodeJS.Require {
  const native = nodeCreateRequire(scope.path);
  const require = (specifier: string) => {
    const exports = native(needsNoFile(specifier) ? specifier : scope.fileFor(specifier, "require"));
    return moduleIn(exports)?.exports ?? exports;
  };
  const locate = (specifier: string, options?: { paths?: string[] }) =>
    (!options && !needsNoFile(specifier) && scope.locate(specifier, "require")) || native.resolve(specifier, options);
  return Object.assign(require, native, { resolve: Object.assign(locate, native.resolve) });
}

/** The names that stand in, within the compiled `file`, for those that tell a module's place or load another. */
export function scopeOf(file: string, spec: ScopeSpec) {
  const scope = new Scope(file, spec);
  const { path } = scope;
  const url = pathToFileURL(path).href;
  const require = requireOf(scope);
  requires.set(path, require);
  const namespaces = new Map<string, object>();
  const importCall = async (request: unknown, options?: ImportCallOptions) => {
    const specifier = String(request);
    if (needsNoFile(specifier)) return import(specifier, options);
    if (namespaces.has(specifier)) return namespaces.get(specifier);
    // As in Node, a query asks for an instance of its own.
    const target = pathToFileURL(scope.fileFor(specifier, "import")).href + (/\?.*/.exec(specifier)?.[0] ?? "");
    namespaces.set(specifier, namespaceOf(target, await import(target), spec.followsNode));
    return namespaces.get(specifier);
  };
  const resolveUrl = (request: unknown) => {
    const specifier = String(request);
    if (needsNoFile(specifier)) return specifier.includes(":") ? specifier : `node:${specifier}`;
    const found = !specifier.endsWith("/") && scope.locate(specifier, "import");
    if (found) return pathToFileURL(found).href;
    if (isPathLike(specifier) || URL.canParse(specifier)) return new URL(specifier, url).href;
    throw scope.notFound(specifier, "import");
  };
  const importMeta = { url, filename: path, dirname: dirname(path), resolve: resolveUrl };
  return { require, __dirname: dirname(path), __filename: path, importCall, importMeta };
}

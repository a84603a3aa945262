// The folder of a compiled job. Every thread that compiles a source gives it the same name.
//
//   ROOT/HASH-job.ts.mapfold.mjs          the compiled module; CommonJS ends in .cjs
//   ROOT/HASH-job.ts.mapfold.NAME.mjs     small modules that serve it
//
// A copy for another machine repeats this machine's tree of folders instead, so that each file keeps its neighbours:
// ROOT/home/me/job.ts, with ROOT/home/me/job.ts.mapfold.mjs beside it. Otherwise there are no folders, since making and
// removing them takes about 10 ms.
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { builtFile } from "../../../core/paths.ts";

/** In the name of every file that the loader writes. */
export const COMPILED_MARK = ".mapfold";
const COMPILED_NAME = /(?:[\da-f]{16}-)?([^/\\]*?)\.mapfold\.(?:\w+\.)?[cm]js\b/g;

export const LIBRARY = "index.js";
/** The build of runtime.ts. */
export const RUNTIME = "job-runtime.cjs";

/** The name under which an ES module that exports through `module.exports` gives its `module`. */
export const MODULE_EXPORT = "mapfold:module";

export const ENDINGS = { module: "mjs", commonjs: "cjs", forRequire: "required.mjs" };

export function compiledName(path: string, ending: string): string {
  return `${path}${COMPILED_MARK}.${ending}`;
}

/** Node's messages name compiled modules, which would mean nothing to the user. */
export function withSourceNames(message: string): string {
  return message.includes(COMPILED_MARK) ? message.replace(COMPILED_NAME, "$1") : message;
}

const FNV_BASIS = 0xcbf29ce484222325n;
const FNV_PRIME = 0x100000001b3n;
/** Leaves room for the hash and the endings within a file system's 255 bytes. */
const MAX_NAME_LENGTH = 50;

/** The hash is 64-bit FNV-1a. Loading node:crypto for it would slow every start. */
function flatNameOf(path: string): string {
  const hash = Buffer.from(path).reduce((sum, byte) => BigInt.asUintN(64, (sum ^ BigInt(byte)) * FNV_PRIME), FNV_BASIS);
  return `${hash.toString(16).padStart(16, "0")}-${[...basename(path)].slice(-MAX_NAME_LENGTH).join("")}`;
}

export class Layout {
  readonly root: string;
  /** The job is for another machine, where only the root and mapfold exist. */
  readonly isPortable: boolean;

  constructor(root: string, isPortable: boolean) {
    this.root = root;
    this.isPortable = isPortable;
  }

  copyOf(path: string): string {
    return join(this.root, path.replace(/^([a-z]):/i, "$1"));
  }

  compiled(path: string, ending: string): string {
    return compiledName(this.isPortable ? this.copyOf(path) : join(this.root, flatNameOf(path)), ending);
  }

  /** Where the running job finds one of this machine's files. */
  placeOf(path: string): string {
    return this.isPortable ? this.copyOf(path) : path;
  }

  /** How the compiled file `from` names another, for `require`. */
  pathFrom(from: string, file: string): string {
    if (file.startsWith(this.root + sep)) return `./${relative(dirname(from), file).replaceAll(sep, "/")}`;
    if (!this.isPortable) return file;
    return file === builtFile(LIBRARY) ? "mapfold" : `mapfold/${RUNTIME}`;
  }

  /** The same for `import`. */
  urlFrom(from: string, file: string): string {
    const path = this.pathFrom(from, file);
    return isAbsolute(path) ? pathToFileURL(path).href : path.split("/").map(encodeURIComponent).join("/");
  }
}

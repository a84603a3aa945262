// The folder of a compiled job. It repeats this machine's tree of folders, so that every thread that compiles a source
// gives it the same name, and so that a copy for another machine keeps each file beside its neighbours.
//
//   ROOT/home/me/job.ts.mapfold.mjs          the compiled module; CommonJS ends in .cjs
//   ROOT/home/me/job.ts.mapfold.NAME.mjs     small modules that serve it
//   ROOT/home/me/job.ts                      the original, only in a copy for another machine
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { builtFile } from "../../../core/paths.ts";

/** In the name of every file that the loader writes. */
export const COMPILED_MARK = ".mapfold";
const COMPILED_ENDING = /\.mapfold\.(\w+\.)?[cm]js\b/g;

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
  return message.replace(COMPILED_ENDING, "");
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
    return compiledName(this.copyOf(path), ending);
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

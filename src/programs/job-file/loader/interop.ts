// What an ES module sees of CommonJS. This runs in the job's threads.
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { types } from "node:util";
import { builtFile } from "../../../core/paths.ts";
import { LIBRARY, MODULE_EXPORT } from "./layout.ts";

type Members = Record<string, any>;

const nodeRequire = createRequire(builtFile(LIBRARY));

/** The `module` of an ES module that exports through it. */
export function moduleIn(namespace: Members): { exports: any } | undefined {
  return types.isModuleNamespaceObject(namespace) ? namespace[MODULE_EXPORT] : undefined;
}

/** Stands in for an `import` statement of CommonJS. */
export function requireUrl(url: string): Members {
  return { default: nodeRequire(fileURLToPath(url)) };
}

function moduleOf(url: string, imported: Members): { exports: any } | undefined {
  const module = moduleIn(imported) ?? (url.startsWith("file:") ? nodeRequire.cache[fileURLToPath(url)] : undefined);
  // An ES module that has been required is in the cache too.
  return types.isModuleNamespaceObject(module?.exports) && module!.exports !== imported.default ? undefined : module;
}

/** What the module at `url` exports. If that is CommonJS, Node has put in `imported` only the names that it could guess. */
export function namespaceOf(url: string, imported: Members, followsNode: boolean): Members {
  const module = moduleOf(url, imported);
  if (!module) return imported;
  const { exports } = module;
  const hasMembers = Object(exports) === exports && !Array.isArray(exports);
  const namespace = Object.create(hasMembers ? exports : null);
  const define = (name: string, get: () => unknown) =>
    Object.defineProperty(namespace, name, { get, enumerable: true });
  define("default", () => (!followsNode && exports?.__esModule ? exports.default : exports));
  for (const name of hasMembers ? Object.keys(exports) : []) if (name !== "default") define(name, () => exports[name]);
  return namespace;
}

/** Calls `onChange` whenever the module assigns one of these exports, so that an imported name follows it. */
export function followExports(url: string, imported: Members, names: string[], onChange: () => void): void {
  const { exports } = moduleOf(url, imported)!;
  if (Object(exports) !== exports) return;
  for (const name of names) {
    const before = Object.getOwnPropertyDescriptor(exports, name);
    // Functions stay plain members, which are quicker to call.
    if (!before?.configurable || !(before.writable || before.set) || typeof before.value === "function") continue;
    let { value } = before;
    Object.defineProperty(exports, name, {
      get: before.get ?? (() => value),
      set(given) {
        value = given;
        before.set?.call(exports, given);
        onChange();
      },
    });
  }
}

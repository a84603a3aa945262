// Imports the installed packages that are ES modules and that a call of the library may need.
interface Packages {
  "iconv-lite": typeof import("iconv-lite");
  "rolldown/experimental": typeof import("rolldown/experimental");
  "rolldown/utils": typeof import("rolldown/utils");
}

let importer = (name: string) => import(name);

/** In vitest's sandbox `import()` fails in CommonJS, which the library's engine is. So its ES module lends its own. */
export function importPackagesWith(lent: typeof importer): void {
  importer = lent;
}

export function importPackage<Name extends keyof Packages>(name: Name): Promise<Packages[Name]> {
  return importer(name);
}

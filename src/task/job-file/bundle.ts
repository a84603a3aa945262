// Makes one plain module of a job file and its local imports, once, so that every worker can load it at no cost.
import { isBuiltin } from "node:module";
import { dirname, isAbsolute, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { type Plugin, rolldown } from "rolldown";
import { JobDefinitionError } from "../../core/errors.ts";
import { builtFile } from "../../core/paths.ts";

/** Packages stay where they are, so that their own files and add-ons work. `mapfold` is always the running copy. */
const packagesInPlace: Plugin = {
  name: "packages-in-place",
  async resolveId(specifier, importer, options) {
    if (!importer || specifier.startsWith("\0") || isBuiltin(specifier)) return null;
    const path =
      specifier === "mapfold"
        ? builtFile("index.js")
        : (await this.resolve(specifier, importer, { kind: options.kind }))?.id;
    if (!path || !isAbsolute(path)) {
      throw new JobDefinitionError(`${relative(".", importer)} imports "${specifier}", which can't be found`);
    }
    const isPackage = specifier === "mapfold" || /[\\/]node_modules[\\/].*\.(?:[cm]?js|node)$/.test(path);
    if (!isPackage) return path;
    return { id: options.kind === "require-call" ? path : pathToFileURL(path).href, external: true };
  },
};

/** Code that asks where its own file is gets the source's place, not the bundle's. */
const ownLocations: Plugin = {
  name: "own-locations",
  transform(code, id) {
    if (!isAbsolute(id) || !/\.[cm]?[jt]s$/.test(id) || !/import\.meta|__dirname|__filename/.test(code)) return null;
    const known: Record<string, string> = {
      "import.meta.url": pathToFileURL(id).href,
      "import.meta.filename": id,
      "import.meta.dirname": dirname(id),
      __filename: id,
      __dirname: dirname(id),
    };
    const places: { start: number; end: number; text: string }[] = [];
    const isDeclared = (name: string) => new RegExp(`(const|let|var)\\s+${name}\\b`).test(code);
    const visit = (node: any): void => {
      const text =
        node.type === "MemberExpression" || node.type === "Identifier" ? code.slice(node.start, node.end) : "";
      if (Object.hasOwn(known, text) && !isDeclared(text)) places.push({ start: node.start, end: node.end, text });
      else for (const child of Object.values(node)) if (typeof child === "object" && child !== null) visit(child);
    };
    visit(this.parse(code, { lang: id.endsWith("ts") ? "ts" : "js" }));
    for (const { start, end, text } of places.sort((a, b) => b.start - a.start)) {
      code = code.slice(0, start) + JSON.stringify(known[text]) + code.slice(end);
    }
    // Every line keeps its number.
    return { code, map: null };
  },
};

/** Writes the module to `bundlePath`. `plugins` can decide otherwise about packages. */
export async function bundleJob(jobPath: string, bundlePath: string, plugins = [packagesInPlace]): Promise<void> {
  try {
    const build = await rolldown({
      input: resolve(jobPath),
      platform: "node",
      treeshake: false,
      logLevel: "silent",
      resolve: { mainFields: ["main"] },
      transform: { target: `node${process.versions.node}` },
      plugins: [...plugins, ownLocations],
    });
    await build
      .write({ file: bundlePath, format: "esm", sourcemap: "inline", codeSplitting: false, keepNames: true })
      .finally(() => build.close());
  } catch (error) {
    const [first] = (error as { errors?: Error[] }).errors ?? [error as Error];
    throw new JobDefinitionError(
      `can't load ${jobPath}: ${stripVTControlCharacters(first.message).trimEnd().replace("[PARSE_ERROR]", "syntax error:")}`,
    );
  }
}

// Makes one plain module of a job file and its local imports, once, so that every worker can load it at no cost.
import { isBuiltin } from "node:module";
import { dirname, isAbsolute, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { type ImportKind, type OutputOptions, type Plugin, type PluginContext, rolldown } from "rolldown";
import { JobDefinitionError } from "../../core/errors.ts";
import { builtFile } from "../../core/paths.ts";

const ADDON_LOADERS = ["bindings", "node-gyp-build", "node-gyp-build-optional-packages", "@mapbox/node-pre-gyp"];

async function resolveImport(plugin: PluginContext, specifier: string, importer: string, kind: ImportKind) {
  const ours = builtFile("index.js");
  const path = ["mapfold", pathToFileURL(ours).href].includes(specifier)
    ? ours
    : (await plugin.resolve(specifier, importer, { kind }))?.id;
  return path && isAbsolute(path) ? path : undefined;
}

/** Packages stay where they are, so that their own files and add-ons work. `mapfold` is always the running copy. */
const packagesInPlace: Plugin = {
  name: "packages-in-place",
  async resolveId(specifier, importer, options) {
    if (!importer || specifier.startsWith("\0") || isBuiltin(specifier)) return null;
    const path = await resolveImport(this, specifier, importer, options.kind);
    if (!path) {
      throw new JobDefinitionError(`${relative(".", importer)} imports "${specifier}", which can't be found`);
    }
    const isPackage = specifier === "mapfold" || /[\\/]node_modules[\\/].*\.(?:[cm]?js|node)$/.test(path);
    if (!isPackage) return path;
    return { id: options.kind === "require-call" ? path : pathToFileURL(path).href, external: true };
  },
};

/** For another machine: packages go into the bundle, and `mapfold` is imported from `runtime`. */
function packagesInside(runtime: string): Plugin {
  return {
    name: "packages-inside",
    async resolveId(specifier, importer, options) {
      if (!importer || specifier.startsWith("\0") || isBuiltin(specifier)) return null;
      const path = await resolveImport(this, specifier, importer, options.kind);
      if (path?.endsWith(".node") || ADDON_LOADERS.includes(specifier)) {
        throw new JobDefinitionError(
          `${relative(".", importer)} loads a native add-on, which can't be shipped to Spark's executors\n` +
            "Use a package that is all JavaScript.",
        );
      }
      // Packages often try for others that they can do without.
      if (!path) return { id: specifier, external: true };
      return path === builtFile("index.js") ? { id: runtime, external: true } : path;
    },
  };
}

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

async function bundle(jobPath: string, packages: Plugin, output: OutputOptions): Promise<void> {
  try {
    const build = await rolldown({
      input: resolve(jobPath),
      platform: "node",
      makeAbsoluteExternalsRelative: false,
      treeshake: false,
      logLevel: "silent",
      resolve: { mainFields: ["main"] },
      transform: { target: `node${process.versions.node}` },
      plugins: [packages, ownLocations],
    });
    await build
      .write({ ...output, format: "esm", sourcemap: "inline", codeSplitting: false, keepNames: true })
      .finally(() => build.close());
  } catch (error) {
    const [first] = (error as { errors?: Error[] }).errors ?? [error as Error];
    throw new JobDefinitionError(
      `can't load ${jobPath}: ${stripVTControlCharacters(first.message).trimEnd().replace("[PARSE_ERROR]", "syntax error:")}`,
    );
  }
}

export function bundleJob(jobPath: string, bundlePath: string): Promise<void> {
  return bundle(jobPath, packagesInPlace, { file: bundlePath });
}

/** The module imports only mapfold, by the specifier `runtime`. Its stack traces name the files on this machine. */
export function bundlePortableJob(jobPath: string, bundlePath: string, runtime: string): Promise<void> {
  const sourcemapPathTransform = (source: string) => resolve(dirname(bundlePath), source);
  return bundle(jobPath, packagesInside(runtime), { file: bundlePath, sourcemapPathTransform });
}

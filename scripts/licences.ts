import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "rolldown";

const folders = new Set<string>();

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [
    `${name} ${version} (${license})`,
    ...files.map((file) => readFileSync(join(folder, file), "utf8").trim()),
  ].join("\n\n");
}

/** Writes the licences of the libraries that end up in any bundle. */
export function bundledLicences(path: string): Plugin {
  return {
    name: "bundled-licences",
    writeBundle(_options, bundle) {
      for (const id of Object.values(bundle).flatMap((file) => (file.type === "chunk" ? file.moduleIds : []))) {
        const folder = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0];
        if (folder) folders.add(folder);
      }
      writeFileSync(
        path,
        `${[...folders]
          .sort()
          .map(noticeOf)
          .join(`\n\n${"-".repeat(80)}\n\n`)}\n`,
      );
    },
  };
}

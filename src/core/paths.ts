import { createRequire } from "node:module";

/** The path of a built file, from source and from any chunk of the bundle alike. */
export function builtFile(name: string): string {
  return createRequire(import.meta.url).resolve(`#dist/${name}`);
}

export function isUrl(name: string): boolean {
  return /^[a-z][a-z\d+.-]+:\/\//i.test(name);
}

/** Whether Finder or Explorer puts a file of this name into folders, unasked. */
export function isDesktopFile(name: string): boolean {
  return /^(\.DS_Store|Thumbs\.db|desktop\.ini)$/i.test(name);
}

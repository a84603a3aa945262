import type { FileTree } from "./file-tree.ts";
import { matchGlob } from "./glob.ts";
import { inByteOrder } from "./sorted-names.ts";

export function isHadoopPattern(name: string): boolean {
  return /[*?[{\\]/.test(name);
}

/** The matches in order, by Hadoop's rules: there is no `**`, a backslash escapes, and `*` matches a leading dot. */
export async function matchHadoopGlob(tree: FileTree, pattern: string): Promise<string[]> {
  const plain = pattern.replaceAll(/\\(.)|\*+/g, (_, escaped) => (escaped ? escaped.replace(/[*?[{,}]/, "[$&]") : "*"));
  return inByteOrder(await matchGlob({ ...tree, matchesDots: true }, plain));
}

import { delimiter, dirname, join, resolve } from "node:path";
import { explained, OutputError, UsageError } from "../core/errors.ts";
import { builtFile } from "../core/paths.ts";
import { makeFolders } from "../core/platform/file-system.ts";
import { quotedForPosixShell } from "../core/platform/names.ts";

/** Makes the folder, and returns the text for a POSIX shell that puts it and the package's Hadoop home to use. */
export function hadoopEnvironment(folder: string): string {
  const root = resolve(folder);
  // Node has put this for bytes that are not UTF-8, and would do so again with the variable.
  if (root.includes("\ufffd")) throw new UsageError(`the path ${root} is not UTF-8\nName another folder.`);
  const home = join(dirname(builtFile("cli.cjs")), "hadoop");
  if (home.includes(delimiter))
    throw new UsageError(`${home} can't be on the PATH, since it has a "${delimiter}"\nInstall mapfold elsewhere.`);
  explained(OutputError, `can't make the folder ${folder}`, () => makeFolders(root));
  const variables = Object.entries({ MAPFOLD_HDFS: root, MAPFOLD_NODE: process.execPath, HADOOP_HOME: home });
  const exports = variables.map(([name, value]) => `export ${name}=${quotedForPosixShell(value)};\n`);
  return `${exports.join("")}export PATH="$HADOOP_HOME/bin:$PATH";\n`;
}

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { Writable } from "node:stream";
import { onTestFinished, vi } from "vitest";
import { runFsShell } from "../../src/hadoop/fs-shell.ts";
import { type Files, folderWith, mapfold, wordsOf } from "../helpers.ts";

/** A new folder with these files, in which `fs` stands in for HDFS. The user is ann. */
export function hdfsWith(files: Files) {
  const cwd = folderWith(files);
  const env = { MAPFOLD_HDFS: join(cwd, "fs"), HADOOP_USER_NAME: "ann" };
  return {
    cwd,
    /** Starts the built command. */
    run: (commandLine: string, status = 0, input = "") => mapfold(wordsOf(commandLine), { cwd, env, status, input }),
    /** Runs `hadoop fs` in this process, which is far quicker. In the words and the result, `~` is the folder. */
    async fs(commandLine: string) {
      for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
      onTestFinished(() => void vi.unstubAllEnvs());
      let shown = "";
      const stderr = vi.spyOn(process.stderr, "write").mockImplementation((text) => Boolean((shown += text)));
      const stdout = new Writable({ write: (chunk, _encoding, done) => done(void (shown += chunk)) });
      const words = wordsOf(commandLine).map((word) => word.replace("~", cwd));
      const status = await runFsShell(words, stdout, new AbortController().signal).finally(() => stderr.mockRestore());
      return { status, shown: shown.replaceAll(cwd, "~").replace(/\d{4}-\d\d-\d\d \d\d:\d\d/g, "TIME") };
    },
    /** Every file with its content. */
    files: () =>
      Object.fromEntries(
        readdirSync(cwd, { recursive: true, encoding: "utf8" })
          .filter((name) => statSync(join(cwd, name), { throwIfNoEntry: false })?.isFile())
          .map((name) => [name.replaceAll(sep, "/"), readFileSync(join(cwd, name), "utf8")]),
      ),
  };
}

// `hadoop fs`: its commands, and how it reads a command line.
import { once } from "node:events";
import type { Writable } from "node:stream";
import { printable } from "../core/wording.ts";
import { ArgumentError, Call, type FsCommand, StdoutClosed } from "./call.ts";
import { mkdir, rm, rmdir, touchz } from "./changing.ts";
import { cp, get, getmerge, mv, put } from "./copying.ts";
import { du, ls, test } from "./listing.ts";
import { cat, head, tail, text } from "./reading.ts";

const PATH_FAILED = 1;
/** Hadoop exits with -1. */
const BAD_COMMAND_LINE = 255;

/** An old name for a command with a flag. */
function deprecated(command: FsCommand, flag: string, replacement: string): FsCommand {
  return {
    ...command,
    run(call) {
      process.stderr.write(`${call.name}: DEPRECATED: Please use '${replacement}' instead.\n`);
      call.flags.add(flag);
      return command.run(call);
    },
  };
}

const COMMANDS = new Map(
  Object.entries({
    cat,
    copyFromLocal: put,
    copyToLocal: get,
    cp,
    du,
    dus: deprecated(du, "s", "du -s"),
    get,
    getmerge,
    head,
    ls,
    lsr: deprecated(ls, "R", "ls -R"),
    mkdir,
    mv,
    put,
    rm,
    rmdir,
    rmr: deprecated(rm, "r", "-rm -r"),
    tail,
    test,
    text,
    touchz,
  }).map(([name, command]) => [`-${name}`, command]),
);

function usageOf(word: string | undefined): string {
  const lead = "Usage: hadoop fs [generic options]";
  const command = COMMANDS.get(word ?? "");
  if (command) return `${lead} ${word} ${command.usage}\n`;
  return `${lead}\n${[...COMMANDS].map(([name, { usage }]) => `\t[${name} ${usage}]\n`).join("")}`;
}

/** Takes the `-D` settings from the front of the words. They tune a cluster, unless they choose the file system. */
function passSettings(words: string[]): string | undefined {
  while (words[0]?.startsWith("-D")) {
    const setting = words.shift()!.slice("-D".length) || words.shift();
    if (/^fs\.default(FS|\.name)=/.test(setting ?? "")) return setting;
  }
  return undefined;
}

/** Flags come before the paths, each in a word of its own. */
function readArguments({ usage, least, most = Infinity }: FsCommand, words: string[]): [Set<string>, string[]] {
  const known: string[] = usage.match(/-[\w-]+/g) ?? [];
  const flags = new Set<string>();
  const paths = [...words];
  for (let word; /^-./.test(paths[0] ?? "") && (word = paths.shift()!) !== "--";) {
    if (!known.includes(word)) throw new ArgumentError(`Illegal option ${word}`);
    flags.add(word.slice(1));
  }
  if (paths.length < least) throw new ArgumentError(`Not enough arguments: expected ${least} but got ${paths.length}`);
  if (paths.length > most) throw new ArgumentError(`Too many arguments: expected ${most} but got ${paths.length}`);
  if (paths.includes("")) throw new ArgumentError("Can not create a Path from an empty string");
  return [flags, paths];
}

function refuse(message: string, word?: string): number {
  process.stderr.write(printable(message) + usageOf(word));
  return BAD_COMMAND_LINE;
}

/** Returns the exit status. */
export async function runFsShell(args: string[], stdout: Writable, signal: AbortSignal): Promise<number> {
  const words = [...args];
  const refusedSetting = passSettings(words);
  if (refusedSetting) return refuse(`-D ${refusedSetting} is not supported. Begin a local path with file:.\n`);
  const word = words.shift();
  if (word === undefined) return refuse("");
  if (["-help", "--help", "-usage"].includes(word)) {
    stdout.write(usageOf(`-${words[0]}`));
    return 0;
  }
  const command = COMMANDS.get(word);
  if (!command) return refuse(`${word}: Unknown command\nmapfold supports only the commands below.\n`);
  try {
    const call = new Call(word.slice(1), ...readArguments(command, words), stdout, signal);
    // A command that waits for a pipe would not notice the signal.
    await Promise.race([call.attempt(call.paths.at(-1) ?? ".", () => command.run(call)), once(signal, "abort")]);
    return call.hasFailed ? PATH_FAILED : 0;
  } catch (error) {
    if (error instanceof ArgumentError) return refuse(`${word}: ${error.message}\n`, word);
    if (!(error instanceof StdoutClosed)) throw error;
    process.stderr.write(`${word.slice(1)}: Unable to write to output stream.\n`);
    return PATH_FAILED;
  }
}

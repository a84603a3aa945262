// One run of a command of `hadoop fs`. As on Hadoop, a fault with one path is reported, and the others are still done.
import type { Writable } from "node:stream";
import { causeOf, errorCode, MapfoldError } from "../core/errors.ts";
import { shownName } from "../core/file-names.ts";
import { printable } from "../core/wording.ts";
import { type Item, itemNamed, MISSING, namesMatching, type Side } from "./item.ts";

export interface FsCommand {
  /** What follows the command's name, as in `[-p] <path> ...`. Its flags are those that the command takes. */
  usage: string;
  /** How many paths it takes. */
  least: number;
  most?: number;
  run(call: Call): Promise<void>;
}

/** The command line is wrong, and nothing was done. */
export class ArgumentError extends MapfoldError {}

/** It ends the command, since nothing more could be shown. */
export class StdoutClosed extends Error {}

type Action = (item: Item) => unknown;

export class Call {
  readonly name: string;
  /** Without their dashes. */
  readonly flags: Set<string>;
  readonly paths: string[];
  /** Is aborted when the process is told to stop. */
  readonly signal: AbortSignal;
  hasFailed = false;
  readonly #stdout: Writable;

  constructor(name: string, flags: Set<string>, paths: string[], stdout: Writable, signal: AbortSignal) {
    this.signal = signal;
    this.name = name;
    this.flags = flags;
    this.paths = paths;
    // Each write learns of its own failure.
    this.#stdout = stdout.on("error", () => {});
  }

  write(content: string | Buffer): Promise<void> {
    return new Promise((resolve, reject) =>
      this.#stdout.write(typeof content === "string" ? shownName(content) : content, (error) =>
        error ? reject(new StdoutClosed()) : resolve(),
      ),
    );
  }

  report(message: string): void {
    this.hasFailed = true;
    process.stderr.write(`${this.name}: ${printable(shownName(message))}\n`);
  }

  /** Reports what goes wrong in the work on one path. */
  async attempt(name: string, work: () => unknown): Promise<void> {
    this.signal.throwIfAborted();
    try {
      await work();
    } catch (error) {
      this.signal.throwIfAborted();
      if (error instanceof MapfoldError && !(error instanceof ArgumentError)) return this.report(error.message);
      if (errorCode(error) === undefined) throw error;
      this.report(`\`${name}': ${causeOf(error).replace(/^./, (first) => first.toUpperCase())}`);
    }
  }

  /** All that the paths match. With `mayBeMissing`, a path that matches nothing is no fault. */
  async existing(paths = this.paths, side: Side = "default", mayBeMissing = false): Promise<Item[]> {
    const items: Item[] = [];
    for (const path of paths) {
      await this.attempt(path, async () => {
        const names = await namesMatching(path, side);
        if (names.length === 0 && !mayBeMissing) this.report(`\`${path}': ${MISSING}`);
        for (const name of names) {
          await this.attempt(name, () => {
            const item = itemNamed(name, side);
            if (item.stats || !mayBeMissing) items.push(item.existing());
          });
        }
      });
    }
    return items;
  }

  async children(folder: Item): Promise<Item[]> {
    const items: Item[] = [];
    for (const base of await folder.bases()) await this.attempt(base, () => items.push(folder.child(base).existing()));
    return items;
  }

  async each(items: Item[], action: Action): Promise<void> {
    for (const item of items) await this.attempt(item.name, () => action(item));
  }

  /** For a command that makes what its paths name. */
  async eachNamed(action: Action): Promise<void> {
    for (const path of this.paths) await this.attempt(path, () => action(itemNamed(path)));
  }
}

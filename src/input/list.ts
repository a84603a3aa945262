// Turns the names that a user gives into inputs, in input order.
import { existsSync, readdirSync, statSync } from "node:fs";
import { resolve, sep } from "node:path";
import { explained, InputError, UsageError } from "../core/errors.ts";
import { readFully, withFile } from "../core/files.ts";
import { isUrl } from "../core/paths.ts";
import { identityOf, type Input } from "./input.ts";
import { isPlainText, SIGNATURE_BYTES } from "./signature.ts";

export const STDIN_NAMES = ["-", "/dev/stdin"];

export function inByteOrder(names: string[]): string[] {
  return names
    .map((name) => Buffer.from(name))
    .sort(Buffer.compare)
    .map(String);
}

async function expand(name: string): Promise<string[]> {
  if (STDIN_NAMES.includes(name) || existsSync(name)) return [name];
  if (isUrl(name)) {
    throw new UsageError(
      `${name} is not on this machine\nTo read it on a cluster, run the job there with --spark MASTER.`,
    );
  }
  const { glob, isDynamicPattern } = await import("tinyglobby");
  const pattern = name.split(sep).join("/");
  if (!isDynamicPattern(pattern)) return [name];
  const options = { onlyFiles: false, expandDirectories: false, absolute: resolve(name) === name };
  const matches = await glob(pattern, options);
  // As in a folder, names like _SUCCESS are left out, unless the pattern spells out the underscore.
  const shown = matches.filter((match) => !/(^|\/)_[^/]*\/?$/.test(match) || /(^|\/)_[^/]*$/.test(pattern));
  if (shown.length === 0) throw new InputError(`no file matches ${name}`);
  return inByteOrder(shown);
}

/** Reads the first bytes now, which also shows before any work starts that the file can be read. */
export function describeFile(name: string, encoding: string | undefined): Omit<Input, "index"> {
  const stats = statSync(name);
  const modifiedMs = stats.isFile() ? stats.mtimeMs : Date.now();
  const input = { name, path: resolve(name), bytes: stats.size, modifiedMs, identity: identityOf(stats), encoding };
  if (!stats.isFile()) return { ...input, bytes: 0, access: "pipe" };
  const buffer = Buffer.alloc(SIGNATURE_BYTES);
  const head = buffer.subarray(
    0,
    withFile(name, "r", (fd) => readFully(fd, buffer, 0)),
  );
  // Files that the kernel makes up as they are read have content but no size.
  if (stats.size === 0) return { ...input, access: head.length > 0 ? "pipe" : "file" };
  return { ...input, access: isPlainText(head, encoding) ? "file" : "stream" };
}

export async function listInputs(names: readonly string[], encoding: string | undefined): Promise<Input[]> {
  const inputs: Input[] = [];
  const seen = new Set<string>();
  const isNew = (identity: string) => seen.size < seen.add(identity).size;
  const add = (name: string): void =>
    explained(InputError, `can't read ${name}`, () => {
      if (STDIN_NAMES.includes(name)) {
        if (isNew("-"))
          inputs.push({
            name: "-",
            path: "-",
            index: inputs.length,
            bytes: 0,
            modifiedMs: Date.now(),
            identity: "-",
            access: "pipe",
            encoding,
          });
        return;
      }
      // Some file systems number inodes beyond 2^53, and some not at all.
      const stats = statSync(name, { bigint: true });
      if (!isNew(stats.ino ? `${stats.dev}:${stats.ino}` : resolve(name))) return;
      if (!stats.isDirectory()) inputs.push({ ...describeFile(name, encoding), index: inputs.length });
      else {
        const children = inByteOrder(readdirSync(name).filter((child) => !/^[._]/.test(child)));
        for (const child of children) add(name.endsWith(sep) || name.endsWith("/") ? name + child : name + sep + child);
      }
    });
  for (const name of names) for (const match of await expand(name)) add(match);
  return inputs;
}

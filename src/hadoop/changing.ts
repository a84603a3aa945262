// The commands of `hadoop fs` that make and remove files and folders.
import { mkdirSync, rmdirSync, writeFileSync } from "node:fs";
import { rm as remove } from "node:fs/promises";
import { MapfoldError } from "../core/errors.ts";
import type { FsCommand } from "./call.ts";
import { EXISTS, IS_FOLDER, type Item, MISSING, NOT_FOLDER } from "./item.ts";

/** What HDFS answers when it is asked to remove its root. */
const REFUSED = "Input/output error";

function nearestExisting(item: Item): Item {
  return item.stats || item.isRoot ? item : nearestExisting(item.parent());
}

export const mkdir: FsCommand = {
  usage: "[-p] <path> ...",
  least: 1,
  run: (call) =>
    call.eachNamed((item) => {
      const makesParents = call.flags.has("p");
      if (item.stats && !item.isFolder) throw item.error(NOT_FOLDER);
      if (item.stats && !makesParents) throw item.error(EXISTS);
      const parent = item.parent();
      if (!parent.stats && !makesParents) throw new MapfoldError(`\`${parent.uri}': ${MISSING}`);
      const above = nearestExisting(parent);
      if (above.stats && !above.isFolder) throw new MapfoldError(`Parent path is not a directory: ${above.uri}`);
      mkdirSync(item.file, { recursive: true });
    }),
};

export const touchz: FsCommand = {
  usage: "<path> ...",
  least: 1,
  run: (call) =>
    call.eachNamed((item) => {
      if (item.isFolder) throw item.error(IS_FOLDER);
      if (item.stats && item.bytes > 0) throw item.error("Not a zero-length file");
      item.checkParent();
      writeFileSync(item.file, "");
    }),
};

export const rm: FsCommand = {
  usage: "[-f] [-r|-R] [-skipTrash] <src> ...",
  least: 1,
  async run(call) {
    const { flags, paths } = call;
    await call.each(await call.existing(paths, "default", flags.has("f")), async (item) => {
      if (item.isFolder && !flags.has("r") && !flags.has("R")) throw item.error(IS_FOLDER);
      if (item.isRoot) throw item.error(REFUSED);
      await remove(item.file, { recursive: true, force: true });
      await call.write(`Deleted ${item.name}\n`);
    });
  },
};

export const rmdir: FsCommand = {
  usage: "<dir> ...",
  least: 1,
  async run(call) {
    await call.each(await call.existing(), async (item) => {
      if (!item.isFolder) throw item.error(NOT_FOLDER);
      if ((await item.bases()).length > 0) throw item.error("Directory is not empty");
      if (item.isRoot) throw item.error(REFUSED);
      rmdirSync(item.file);
    });
  },
};

// The hidden folder in which a result is built, beside its place.
import { existsSync, rmdirSync } from "node:fs";
import { dirname } from "node:path";
import { errorCode } from "../core/errors.ts";
import { makeFolders, removeFolder } from "../core/platform/file-system.ts";
import { makeOwnedFolder } from "./owned-folder.ts";

export class DraftHolder {
  readonly path: string;
  /** The folders above it that were missing, the deepest first. */
  readonly #made: string[] = [];

  /** `parent` is absolute. */
  constructor(parent: string) {
    for (let above = parent; !existsSync(above) && above !== dirname(above); above = dirname(above))
      this.#made.push(above);
    const make = () => {
      makeFolders(parent);
      return makeOwnedFolder(parent);
    };
    try {
      this.path = make();
    } catch (error) {
      this.#removeMade();
      if (errorCode(error) !== "ENOENT") throw error;
      // Another job has failed just now, and taken back the folder that it had made.
      this.path = make();
    }
  }

  #removeMade(): void {
    for (const folder of this.#made) {
      try {
        rmdirSync(folder);
      } catch {
        // It holds the result or something of another's, or it was never made.
      }
    }
  }

  /** Removes it, and the folders that were made for it if they are empty. Returns its path if it is still there. */
  dispose(): string | undefined {
    if (!removeFolder(this.path)) return this.path;
    this.#removeMade();
    return undefined;
  }
}

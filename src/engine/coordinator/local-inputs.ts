// A job's inputs on this machine, from their listing to the unpacking of their archives.
import type { PagedList } from "../../core/paged-list.ts";
import type { Input, Listing } from "../../input/input.ts";
import { listGroups, type LocalListing } from "../../input/list.ts";
import { Openings } from "../../input/opening.ts";
import type { JobSetup } from "./backend.ts";

export class LocalInputs {
  readonly openings = new Openings();
  /** `unpack` fills it, which may come after the streams have been given it. */
  readonly deferred: NonNullable<Listing["deferred"]> = new Map();
  #listing: Listing<PagedList<Input>> | undefined;
  #unpacked: LocalListing["unpacked"] | undefined;

  /** As they were listed, or once they are unpacked, as tasks will read them. */
  get current(): PagedList<Input> {
    return this.#listing!.inputs;
  }

  /** `scratch` is called only if a scratch folder is needed. */
  async list(groups: readonly string[][], { settings, stop }: JobSetup, scratch: () => string): Promise<Listing> {
    const unpacking = { scratch, memoryBytes: settings.memoryBytes, signal: stop.signal };
    const { unpacked, ...listing } = await listGroups(groups, settings.encoding, unpacking, this.openings);
    this.#unpacked = unpacked;
    return (this.#listing = listing);
  }

  async unpack(rawGroups: number[]): Promise<Listing> {
    const listing = (this.#listing = await this.#unpacked!(rawGroups));
    this.#unpacked = undefined;
    for (const [index, open] of listing.deferred ?? []) this.deferred.set(index, open);
    return listing;
  }
}

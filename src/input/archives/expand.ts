// Replaces each archive among the inputs by its members, and those that are archives by theirs.
import { explained, InputError } from "../../core/errors.ts";
import { MAX_LAYERS, maxInflatedBytes, tooManyLayers } from "../../core/limits.ts";
import type { PagedList } from "../../core/paged-list.ts";
import { Pauses } from "../../core/pauses.ts";
import { totalBytes } from "../../core/sum.ts";
import type { Chunks } from "../chunks.ts";
import { readStored, unpackedChunks } from "../decode.ts";
import { SAMPLE_BYTES } from "../fingerprint.ts";
import type { Input, Listing } from "../input.ts";
import { compressionOf, isPlainText } from "../signature.ts";
import { detectArchive } from "./detect.ts";
import type { ArchiveOpener, Found } from "./opener.ts";
import type { Unpacking } from "./unpacker.ts";

class Expansion {
  opener: ArchiveOpener | undefined;
  readonly #unpacking: Unpacking;

  constructor(unpacking: Unpacking) {
    this.#unpacking = unpacking;
  }

  /** Adds the input to `leaves`, or else all that is in it. `outermost` is the file that holds it all. */
  async add(found: Found, leaves: Found[], outermost: Input, depth = 0): Promise<void> {
    const { input } = found;
    const sample = explained(InputError, `can't read ${input.name}`, () => readStored(input, 0, SAMPLE_BYTES));
    const kind = await detectArchive(input, sample, () => unpackedChunks(input, this.#unpacking.signal));
    const isCompressed = Boolean(input.member?.zip || compressionOf(sample, input.name));
    if (!kind) {
      if (input.member && !isCompressed && !found.open && isPlainText(sample, input.name, input.encoding))
        input.access = "file";
      leaves.push({ ...found, isCompressed });
      return;
    }
    if (depth === MAX_LAYERS) throw tooManyLayers(input.name);
    this.opener ??= new (await import("./opener.ts")).ArchiveOpener(this.#unpacking);
    for (const member of await this.opener.membersOf({ ...found, isCompressed }, kind, outermost))
      await this.add(member, leaves, outermost, depth + 1);
  }
}

/** Compressed members share what their archive may unpack to. With a limit each, many small ones would have none. */
function shareLimit(archive: Input, members: Found[]): void {
  const compressed = members.filter(({ isCompressed }) => isCompressed).map(({ input }) => input);
  const ratio = maxInflatedBytes(archive.bytes) / totalBytes(compressed);
  for (const input of compressed) input.maxInflatedBytes = ratio * input.bytes;
}

/** `inputs` is an empty list to fill. */
export async function expandArchives(
  listing: Listing,
  unpacking: Unpacking,
  inputs: PagedList<Input>,
): Promise<Listing<PagedList<Input>>> {
  const expansion = new Expansion(unpacking);
  const pauses = new Pauses(unpacking.signal);
  const deferred = new Map<number, () => Chunks>();
  for (const named of listing.inputs) {
    const leaves: Found[] = [];
    if (named.access === "stream") await expansion.add({ input: named }, leaves, named);
    else leaves.push({ input: named });
    if (leaves[0]?.input.member) shareLimit(named, leaves);
    for (const [place, { input, open }] of leaves.entries()) {
      if (input.member) input.archive = { file: named, place };
      input.index = inputs.length;
      if (named.group) input.group = named.group;
      inputs.push(input);
      if (open) deferred.set(input.index, open);
    }
    if (pauses.isDue()) await pauses.pause();
  }
  return { ...listing, inputs, deferred, notices: [...listing.notices, ...(expansion.opener?.notices ?? [])] };
}

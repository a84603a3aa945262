// The three ways in which a task gets an input's bytes.
import { setImmediate } from "node:timers/promises";
import { explained, InputError } from "../core/errors.ts";
import { readFully } from "../core/files.ts";
import type { Heartbeat } from "../core/heartbeat.ts";
import { MIB } from "../core/units.ts";
import type { Chunks } from "./chunks.ts";
import { changedWhileRead, closeUnchanged, decodedChunks, openUnchanged, openUnchecked } from "./decode.ts";
import type { Input } from "./input.ts";
import { spoolSource } from "./spool.ts";

const SMALL_FILE_BYTES = MIB;

export interface Source {
  /** Returns how many bytes it read: 0 only at the end. A stream goes on from its last read, whatever `position` is. */
  read(into: Buffer, position: number): number | Promise<number>;
  /** The same for bytes past the size that the input had when the job began, if it can have any. */
  readAppended?(into: Buffer, position: number): number | Promise<number>;
  /** How many bytes it has, if that is known before they are read. */
  readonly size?: number;
  /** Whether the task should end rather than wait for the byte at this position. A later task then goes on from there. */
  pausesAt?(position: number): boolean;
  /** Is told of bytes that the task takes for NULs without reading them. */
  assumeNuls?(start: number, end: number): void;
  close(): void | Promise<unknown>;
}

function fileSource(input: Input): Source {
  const reading = <T>(action: () => T) => explained(InputError, `can't read ${input.name}`, action);
  const fd = reading(() => (input.bytes > SMALL_FILE_BYTES ? openUnchanged(input) : openUnchecked(input)));
  const offset = input.member?.offset ?? 0;
  return {
    size: input.bytes,
    read(into, position) {
      const wanted = into.subarray(0, Math.max(0, input.bytes - position));
      if (reading(() => readFully(fd, wanted, offset + position)) < wanted.length) throw changedWhileRead(input);
      return wanted.length;
    },
    readAppended(into, position) {
      const wanted = into.subarray(0, input.bytes + (input.appendedBytes ?? Infinity) - position);
      return reading(() => readFully(fd, wanted, position));
    },
    close: () => reading(() => closeUnchanged(input, fd)),
  };
}

export function streamSource(chunks: Chunks): Source {
  let rest: Buffer = Buffer.alloc(0);
  return {
    async read(into) {
      while (rest.length === 0) {
        const next = await chunks.next();
        if (next.done) return 0;
        rest = next.value;
      }
      // zlib's thread stands still until this one has heard that it is done and has given it more.
      await setImmediate();
      const length = rest.copy(into);
      rest = rest.subarray(length);
      return length;
    },
    close: () => chunks.return(),
  };
}

let openElsewhere: ((input: Input) => Source | undefined) | undefined;

/** For a thread whose inputs are not on its machine. `open` returns nothing for those that are. */
export function readInputsThrough(open: typeof openElsewhere): void {
  openElsewhere = open;
}

export function openSource(input: Input, heartbeat: Heartbeat): Source {
  const source = openElsewhere?.(input);
  if (source) return source;
  return input.access === "file"
    ? fileSource(input)
    : input.access === "spool"
      ? spoolSource(input, heartbeat)
      : streamSource(decodedChunks(input));
}

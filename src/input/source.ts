// The three ways in which a task gets an input's bytes.
import { closeSync, existsSync } from "node:fs";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { explained, InputError } from "../core/errors.ts";
import { onScratch, readFully, withFile } from "../core/files.ts";
import type { Heartbeat } from "../core/heartbeat.ts";
import type { Chunks } from "./chunks.ts";
import { changedWhileRead, decodedChunks, openUnchanged } from "./decode.ts";
import { type Input, SEGMENT_BYTES, segmentPath } from "./input.ts";

const POLL_MS = 2;

export interface Source {
  /** Returns how many bytes it read: 0 only at the end. A stream goes on from its last read, whatever `position` is. */
  read(into: Buffer, position: number): number | Promise<number>;
  close(): void | Promise<unknown>;
}

function fileSource(input: Input): Source {
  const reading = <T>(action: () => T) => explained(InputError, `can't read ${input.name}`, action);
  const fd = reading(() => openUnchanged(input));
  return {
    read(into, position) {
      const wanted = into.subarray(0, Math.max(0, input.bytes - position));
      if (reading(() => readFully(fd, wanted, position)) < wanted.length) throw changedWhileRead(input);
      return wanted.length;
    },
    close() {
      closeSync(fd);
      closeSync(reading(() => openUnchanged(input)));
    },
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

function spoolSource(input: Input, heartbeat: Heartbeat): Source {
  return {
    async read(into, position) {
      const path = segmentPath(input, Math.floor(position / SEGMENT_BYTES));
      while ((heartbeat.waiting = !existsSync(path))) await sleep(POLL_MS);
      return onScratch(path, () => withFile(path, "r", (fd) => readFully(fd, into, position % SEGMENT_BYTES)));
    },
    close() {},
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

// A child's three standard streams.
import { type ChildProcess, type StdioOptions, spawnSync } from "node:child_process";
import { closeSync, constants, openSync } from "node:fs";
import { Socket, type SocketConstructorOpts } from "node:net";
import type { Readable, Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { onScratch, withFile } from "../../core/files.ts";
import { removeScratchFile } from "../../core/platform/file-system.ts";
import { IS_LINUX } from "../../core/platform/system.ts";
import { KIB } from "../../core/units.ts";
import { chunksOf } from "../../input/chunks.ts";

const { O_RDONLY, O_WRONLY, O_NONBLOCK } = constants;
export const CHUNK_BYTES = 64 * KIB;
/** After a smaller chunk the reader rests, or a child that flushes every line would wake it for each. */
const SMALL_CHUNK_BYTES = 2 * KIB;
const REST_MS = 1;
const KNOCK_MS = 10;

/** Takes a chunk of up to CHUNK_BYTES, which is valid only during the call. */
type Receiver = (chunk: Buffer) => void;

export interface Pipes {
  child: ChildProcess;
  stdin: Writable;
  /** These reject only if reading fails before `close`. */
  stdoutEnded: Promise<void>;
  stderrEnded: Promise<void>;
  close(): void;
}

type Start = (stdio: StdioOptions) => ChildProcess;

function socketPipes(start: Start, receivers: Receiver[]): Pipes {
  const child = start("pipe");
  // Out of descriptors, Node makes a child without streams, and tells why only later.
  if (!child.stdin) {
    child.on("error", () => {});
    throw Object.assign(new Error("too many open files"), { code: "EMFILE" });
  }
  const receive = async (stream: Readable, receiver: Receiver) => {
    for await (const chunk of chunksOf(stream)) receiver(chunk);
  };
  return {
    child,
    stdin: child.stdin,
    stdoutEnded: receive(child.stdout!, receivers[0]),
    stderrEnded: receive(child.stderr!, receivers[1]),
    close: () => child.stdio.forEach((stream) => stream?.destroy()),
  };
}

function readFifo(fd: number, receiver: Receiver): Socket {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const callback = (length: number) => {
    receiver(buffer.subarray(0, length));
    if (length < SMALL_CHUNK_BYTES) setTimeout(() => socket.destroyed || socket.resume(), REST_MS);
    return length >= SMALL_CHUNK_BYTES;
  };
  const socket = new Socket({ fd, writable: false, onread: { buffer, callback } } as SocketConstructorOpts);
  return socket.resume();
}

function fifoPipes(start: Start, receivers: Receiver[], paths: string[]): Pipes {
  const [input, output, errors] = paths.map((path) =>
    onScratch(path, () => ({ read: openSync(path, O_RDONLY | O_NONBLOCK), write: openSync(path, O_WRONLY) })),
  );
  const stdin = new Socket({ fd: input.write, readable: false });
  const readers = [output, errors].map(({ read }, index) => readFifo(read, receivers[index]));
  // Opening a FIFO waits for a writer. A child that opens /dev/stdin after all is written must still meet one.
  const knocking = setInterval(() => {
    try {
      if (stdin.destroyed) withFile(paths[0], O_WRONLY | O_NONBLOCK, () => {});
    } catch {
      // Nobody has it open for reading.
    }
  }, KNOCK_MS);
  const close = () => {
    clearInterval(knocking);
    for (const socket of [stdin, ...readers]) socket.destroy();
    for (const path of paths) removeScratchFile(path);
  };
  const theirs = [input.read, output.write, errors.write];
  try {
    const child = start(theirs);
    const [stdoutEnded, stderrEnded] = readers.map((socket) =>
      finished(socket).catch((error) => (socket.errored ? Promise.reject(error) : undefined)),
    );
    return { child, stdin, stdoutEnded, stderrEnded, close };
  } catch (error) {
    close();
    throw error;
  } finally {
    theirs.forEach((fd) => closeSync(fd));
  }
}

/**
 * Node gives a child sockets, which Linux won't open by the names /dev/stdin, /dev/stdout and /dev/stderr. Scripts use
 * those names, so there the child gets FIFOs, if the scratch folder can hold any. Node can make no other kind of pipe,
 * and `cat` on each side of the child, which would serve every system alike, makes a light job over a third slower.
 */
export function startWithPipes(start: Start, onStdout: Receiver, onStderr: Receiver, newPath: () => string): Pipes {
  const paths = [newPath(), newPath(), newPath()];
  const hasFifos = IS_LINUX && spawnSync("mkfifo", paths, { stdio: "ignore" }).status === 0;
  return hasFifos ? fifoPipes(start, [onStdout, onStderr], paths) : socketPipes(start, [onStdout, onStderr]);
}

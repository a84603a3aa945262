/** The buffers in which tasks hand their output to the coordinator. Each is made when it is first needed. */
export class LentBuffers {
  readonly bufferBytes: number;
  readonly #free: SharedArrayBuffer[];
  #unmadeCount: number;

  /** It takes from `spare` those that fit, and gives back there. See `RunningJob.spareBuffers`. */
  constructor(spare: SharedArrayBuffer[], count: number, bufferBytes: number) {
    this.bufferBytes = Math.floor(bufferBytes);
    const fitting = spare.splice(0).filter(({ byteLength }) => byteLength === this.bufferBytes);
    this.#free = spare;
    spare.push(...fitting.slice(0, count));
    this.#unmadeCount = count - this.#free.length;
  }

  get areAllLent(): boolean {
    return this.#free.length + this.#unmadeCount === 0;
  }

  lend(): SharedArrayBuffer | undefined {
    if (this.#free.length > 0 || this.#unmadeCount === 0) return this.#free.pop();
    this.#unmadeCount--;
    return new SharedArrayBuffer(this.bufferBytes);
  }

  takeBack(buffer: SharedArrayBuffer | undefined): void {
    if (buffer) this.#free.push(buffer);
  }
}

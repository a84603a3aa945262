/** The buffers in which tasks hand their output to the coordinator. Each is made when it is first needed. */
export class LentBuffers {
  readonly bufferBytes: number;
  readonly #free: SharedArrayBuffer[] = [];
  #unmadeCount: number;

  constructor(count: number, bufferBytes: number) {
    this.#unmadeCount = count;
    this.bufferBytes = Math.floor(bufferBytes);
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

// One group's numbers, in no order, and the selection of the one at a rank. What memory can't hold waits in a scratch file.
import { appendToScratch, readScratch } from "../../core/files.ts";
import { removeScratchFile } from "../../core/platform/file-system.ts";
import type { TaskContext } from "../../engine/task/task-context.ts";
import { type Address, FEW_NUMBERS, type Pointer, Survey } from "../../kernels/exports.ts";
import { bytes, doubles, kernel } from "../../kernels/kernel.ts";
import { allocate, BLOCK_BYTES, DOUBLE_BYTES } from "../../kernels/memory.ts";
import { allocateStruct, readField, writeField } from "../../kernels/structs.ts";

const COUNTS_BYTES = 256 * DOUBLE_BYTES;
/** Memory is never given back, so the example gets room to spare. */
const GROWTH = 1.5;

type Stretch = { start: Address; end: Address };

export class NumberPile {
  readonly #context: TaskContext;
  /** Memory has two parts of this size: for the numbers, and for those that are still in question. */
  readonly #partBytes: number;
  readonly #start: Address;
  readonly #work: Address;
  readonly #survey: Pointer<"Survey">;
  readonly #total = allocate(DOUBLE_BYTES);
  #end: Address;
  /** The room for the survey's example, which any number must fit. */
  #exampleBytes = 0;
  #path: string | undefined;
  #spilledSizes: number[] = [];
  /** How many bytes all numbers have in common, as far as that is known. */
  #commonBytes = 0;

  constructor(memoryBytes: number, context: TaskContext) {
    this.#context = context;
    this.#partBytes = Math.floor(memoryBytes / 2);
    this.#start = this.#end = allocate(this.#partBytes);
    this.#work = allocate(this.#partBytes);
    this.#survey = allocateStruct(Survey, {
      example: 0,
      exampleLength: 0,
      depth: 0,
      commonBytes: 0,
      counts: allocate(COUNTS_BYTES),
      keptEnd: 0,
      keptLimit: this.#work + this.#partBytes,
    });
    this.clear();
  }

  get count(): number {
    return doubles[this.#total >> 3];
  }

  clear(): void {
    const path = this.#path;
    if (path) removeScratchFile(path);
    this.#path = undefined;
    this.#spilledSizes.length = 0;
    this.#end = this.#start;
    this.#commonBytes = doubles[this.#total >> 3] = 0;
  }

  /** Takes a list of `assembly/number-lists.ts`. */
  add(list: Address, listEnd: Address): void {
    const size = kernel.measureList(list, listEnd, this.#total) - list;
    if (size > this.#exampleBytes) this.#set("example", allocate((this.#exampleBytes = Math.ceil(GROWTH * size))));
    if (size > this.#partBytes) return this.#write(list, list + size);
    if (this.#end + size > this.#start + this.#partBytes) this.#spill();
    kernel.copyBytes(this.#end, list, size);
    this.#end += size;
  }

  #write(start: Address, end: Address): void {
    appendToScratch((this.#path ??= this.#context.newPath()), bytes.subarray(start, end));
    this.#spilledSizes.push(end - start);
  }

  #spill(): void {
    this.#write(this.#start, this.#end);
    this.#end = this.#start;
  }

  #get(field: keyof typeof Survey.offsets): number {
    return readField(Survey, this.#survey, field);
  }

  #set(field: keyof typeof Survey.offsets, value: number): void {
    writeField(Survey, this.#survey, field, value);
  }

  /** In blocks, since V8 changes to a kernel's optimised code only between calls. */
  #surveyStretch({ start, end }: Stretch): void {
    while (start < end) start = kernel.surveyNumbers(this.#survey, start, Math.min(end, start + BLOCK_BYTES));
    this.#context.heartbeat.beat();
  }

  #surveyAll(): void {
    if (!this.#path) return this.#surveyStretch({ start: this.#start, end: this.#end });
    if (this.#end > this.#start) this.#spill();
    let position = 0;
    for (const size of this.#spilledSizes) {
      // Only a list with a very long number is larger than a part.
      const start = size > this.#partBytes ? kernel.borrowScratch(size) : this.#start;
      readScratch(this.#path, bytes.subarray(start, start + size), position);
      this.#surveyStretch({ start, end: start + size });
      position += size;
    }
  }

  /**
   * The place of the number at a rank, counted from 1. Each round settles at least one more of its bytes. Numbers that
   * begin with those are copied aside if they fit, so that the next round looks at no others.
   */
  select(rank: number): Address {
    if (this.count <= FEW_NUMBERS && !this.#path) return kernel.selectAmongFew(this.#start, this.#end, rank);
    let inQuestion: Stretch | undefined;
    this.#set("depth", this.#commonBytes);
    for (let isNarrower = false; ;) {
      const keptStart = isNarrower ? (inQuestion?.end ?? this.#work) : 0;
      this.#set("keptEnd", keptStart);
      this.#set("exampleLength", 0);
      this.#set("commonBytes", 0);
      kernel.clearBytes(this.#get("counts"), COUNTS_BYTES);
      if (inQuestion) this.#surveyStretch(inQuestion);
      else this.#surveyAll();

      const [depth, common] = [this.#get("depth"), this.#get("commonBytes")];
      if (common === this.#get("exampleLength")) return this.#get("example");
      if (depth === 0) this.#commonBytes = common;
      if (this.#get("keptEnd") !== 0) inQuestion = { start: keptStart, end: this.#get("keptEnd") };
      isNarrower = common === depth;
      if (isNarrower) rank = kernel.narrowSurvey(this.#survey, rank);
      else this.#set("depth", common);
    }
  }
}

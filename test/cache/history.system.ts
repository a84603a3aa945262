// Whatever happens to the inputs, to the cache and to earlier runs, a run with the cache gives what one without gives.
import { fork } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ROOT } from "../helpers.ts";
import { property, seededRandom } from "../property.ts";
import { JOB, LOG_KINDS, type LogKind, recordsOf } from "./logs.ts";
import { type Question, Workplace } from "./workplace.ts";

/** A task reads 256 KiB at a time, so a piece that has not seen its file's end needs a longer file. */
const SIZES = [0, 20_000, 500_000, 700_000, 700_000];
const DAY_MS = 86_400_000;

/** It kills itself when so many attempts have ended, and so many turns of the event loop later. */
const KILLED_RUN = `
import * as library from ${JSON.stringify(pathToFileURL(join(ROOT, "dist/index.js")).href)};
let [{ call = "group", job, ...options }, attempts, turns] = JSON.parse(process.argv[2]);
const die = () => (turns-- > 0 ? setImmediate(die) : process.kill(process.pid, "SIGKILL"));
const logger = { debug: () => --attempts === 0 && die(), info() {}, warn() {} };
const all = { ...options, logger, stdout: process.stdout };
await (job ? library.runJob(job, all) : library[call](all)).catch(() => {});`;

class History extends Workplace {
  readonly #kind: LogKind;
  readonly #question: Question;
  readonly #random: (bound: number) => number;
  /** By inode: the rest of the record that a file ends in. */
  readonly #unwritten = new Map<number, string>();
  #nameCount = 0;

  constructor(kind: LogKind, question: Question, seed: number) {
    super({ "job.mjs": JOB, "killed.mjs": KILLED_RUN });
    this.#kind = kind;
    this.#question = question;
    this.#random = seededRandom(seed);
  }

  #oneOf<T>(items: T[]): T {
    return items[this.#random(items.length)];
  }

  /** It may sort before or after any other. */
  #newPath(): string {
    return this.at(`in/${this.#random(10)}-${this.#nameCount++}.${this.#kind.ending}`);
  }

  #someFile(isWanted = (name: string) => !name.endsWith(".gz")): string {
    const names = fs.readdirSync(this.at("in")).sort().filter(isWanted);
    return names.length > 0 ? this.at(`in/${this.#oneOf(names)}`) : this.create();
  }

  /** Half of the time the writer stops inside a record. */
  #writeTo(path: string, bytes: number): void {
    const { ino } = fs.statSync(path);
    const text = (this.#unwritten.get(ino) ?? "") + recordsOf(this.#kind, bytes, this.#random);
    const length = Math.max(0, text.length - (this.#random(2) ? 0 : this.#random(600)));
    fs.appendFileSync(path, text.slice(0, length));
    this.#unwritten.set(ino, text.slice(length));
  }

  #begin(path: string, above = ""): string {
    fs.writeFileSync(path, above + this.#kind.header);
    this.#unwritten.delete(fs.statSync(path).ino);
    this.#writeTo(path, this.#oneOf(SIZES));
    return path;
  }

  create(): string {
    return this.#begin(this.#newPath());
  }

  append(): void {
    this.#writeTo(this.#someFile(), this.#oneOf([0, 300, 400_000]));
  }

  rotateByRename(): void {
    const path = this.#someFile();
    fs.renameSync(path, this.#newPath());
    this.#begin(path);
  }

  /** A writer that keeps its position leaves a hole. */
  rotateByCopy(): void {
    const path = this.#someFile();
    fs.copyFileSync(path, this.#newPath());
    this.#begin(path, "\0".repeat(this.#random(2) ? 0 : fs.statSync(path).size + 1_100_000));
  }

  rotateByCompression(): void {
    const path = this.#someFile();
    if (this.#random(2)) this.#writeTo(path, 1000);
    const [{ atime, mtime }, packed] = [fs.statSync(path), `${this.#newPath()}.gz`];
    fs.writeFileSync(packed, gzipSync(fs.readFileSync(path), { level: 1 }));
    fs.utimesSync(packed, atime, mtime);
    fs.rmSync(path);
  }

  #rewrite(change: (text: Buffer, at: number) => Buffer): void {
    const path = this.#someFile(() => true);
    const [stored, { atime, mtimeMs }] = [fs.readFileSync(path), fs.statSync(path)];
    const text = path.endsWith(".gz") ? gunzipSync(stored) : stored;
    const changed = change(text, this.#oneOf([this.#random(text.length), this.#random(2000), text.length - 300]));
    fs.writeFileSync(path, path.endsWith(".gz") ? gzipSync(changed, { level: 1 }) : changed);
    fs.utimesSync(path, atime, mtimeMs / 1000);
  }

  editKeepingSize(): void {
    this.#rewrite((text, at) => {
      const start = Math.max(0, Math.min(at, text.length));
      const some = text.toString("latin1", start, start + 1000);
      text.write(
        some.replace(/[1-4]/g, (digit) => String(5 - Number(digit))),
        start,
        "latin1",
      );
      return text;
    });
  }

  editMovingText(): void {
    const inserted = Buffer.from(this.#oneOf(["", '"', "\n", this.#kind.record(this.#random)]));
    this.#rewrite((text, at) => Buffer.concat([text.subarray(0, at), inserted, text.subarray(at + this.#random(99))]));
  }

  truncate(): void {
    const path = this.#someFile();
    const { length } = this.#kind.header;
    fs.truncateSync(path, length + this.#random(Math.max(0, fs.statSync(path).size - length)));
  }

  delete(): void {
    fs.rmSync(this.#someFile(() => true));
  }

  reorder(): void {
    const path = this.#someFile(() => true);
    fs.renameSync(path, this.#newPath() + (path.endsWith(".gz") ? ".gz" : ""));
  }

  /** It is no longer live, and its stamps may fall in other years. */
  age(): void {
    const time = new Date(Date.now() - this.#oneOf([0.01, 3, 100, 400]) * DAY_MS);
    fs.utimesSync(
      this.#someFile(() => true),
      time,
      time,
    );
  }

  damageCache(): void {
    const path = this.#oneOf(this.cacheFiles.sort());
    if (!path) return;
    const content = fs.readFileSync(path);
    content[this.#random(content.length)] ^= 1;
    if (this.#random(4)) fs.writeFileSync(path, this.#random(3) ? content : content.subarray(1));
    else fs.rmSync(path);
  }

  async kill(): Promise<void> {
    this.create();
    const question = this.#nextQuestion();
    const places = { input: this.at("in"), tmpDir: this.at("tmp"), cache: this.at("cache") };
    const options = { ...question, ...places, job: question.job && this.at(question.job) };
    const plan = JSON.stringify([options, 1 + this.#random(5), this.#random(4)]);
    await once(
      fork("killed.mjs", [plan], { cwd: this.folder, stdio: ["ignore", "ignore", "inherit", "ipc"], execArgv: [] }),
      "exit",
    );
  }

  #nextQuestion(): Question {
    const splitSize = this.#oneOf([undefined, 90_000, 90_000, 200_000]);
    return { ...this.#question, rejects: this.at("rejects"), splitSize, workers: 1 + this.#random(2) };
  }

  compareNow() {
    return this.compare(this.#nextQuestion());
  }
}

const EVENTS = [
  "create",
  "append",
  "append",
  "append",
  "rotateByRename",
  "rotateByCopy",
  "rotateByCompression",
  "rotateByCompression",
  "editKeepingSize",
  "editKeepingSize",
  "editMovingText",
  "truncate",
  "delete",
  "reorder",
  "age",
  "damageCache",
  "kill",
] as const;

const QUESTIONS = Object.entries(LOG_KINDS).flatMap(([kind, { questions }]) =>
  questions.map((question) => ({ kind, question })),
);
const round = fc.array(fc.constantFrom(...EVENTS), { minLength: 1, maxLength: 3 });
const histories = fc.record({
  seed: fc.noShrink(fc.nat()),
  asked: fc.noShrink(fc.noBias(fc.constantFrom(...QUESTIONS))),
  rounds: fc.array(round, { minLength: 4, maxLength: 5 }),
});
let partlyCachedRuns = 0;

property("a cached run equals a fresh one", 12, histories, async ({ seed, asked, rounds }) => {
  const history = new History(LOG_KINDS[asked.kind], asked.question, seed);
  history.create();
  history.create();
  await history.compareNow();
  for (const events of rounds) {
    for (const event of events) await history[event]();
    const { cachedBytes, mappedBytes } = await history.compareNow();
    if (cachedBytes > 0 && mappedBytes > 0) partlyCachedRuns++;
  }
  fs.rmSync(history.folder, { recursive: true });
});

test("many of those runs took a part of their input from the cache", () => {
  expect(partlyCachedRuns).toBeGreaterThan(15);
});

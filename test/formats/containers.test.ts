// The wrappers of containers' logs, and how the pieces of a long line are joined.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { detectFormat } from "../../src/formats/detect.ts";
import { MAX_GROUP_RECORDS } from "../../src/formats/messages/pieces.ts";
import { cli } from "../helpers.ts";
import { damaged, property, textOf } from "../property.ts";
import { byLine, cutting, expectReading, fileOf, readCut, readLine } from "./read.ts";

interface Piece {
  stream: string;
  text: string;
  isLast: boolean;
}

const timeOf = (index: number) => `2024-03-01T10:00:00.${index}Z`;

const WRITERS = {
  cri: ({ stream, text, isLast }: Piece, index: number) => `${timeOf(index)} ${stream} ${isLast ? "F" : "P"} ${text}`,
  docker: ({ stream, text, isLast }: Piece, index: number) =>
    JSON.stringify({ log: isLast ? `${text}\n` : text, stream, time: timeOf(index) }),
};

/** A line has the time and the place of its first piece. */
function joined(pieces: Piece[]): string[][] {
  const records: string[][] = [];
  const unfinished = new Map<string, string[]>();
  pieces.forEach(({ stream, text, isLast }, index) => {
    if (!unfinished.has(stream)) unfinished.set(stream, records[records.push([timeOf(index), stream, ""]) - 1]);
    unfinished.get(stream)![2] += text;
    if (isLast) unfinished.delete(stream);
  });
  return records;
}

describe.each(["cri", "docker"] as const)("%s", (format) => {
  const piece = fc.record({
    stream: fc.constantFrom("stdout", "stderr"),
    text: textOf(["a", " ", "é", "\\", "n", '"', "\r5%", "\x01", "\b", "😀", " stdout P ", '","stream":"stdout"'], 4),
    isLast: fc.boolean(),
  });
  const fields = ["time", "stream", "message"];
  const file = fc.tuple(fc.array(piece, { maxLength: 16 }), fc.constantFrom("\n", "\r\n"), fc.boolean());

  property("joins pieces at any split", 100, fc.tuple(file, cutting), ([[pieces, lineEnd, isEnded], cut]) => {
    const text = pieces.map(WRITERS[format]).join(lineEnd) + (isEnded && pieces.length > 0 ? lineEnd : "");
    return expectReading(text, { format }, fields, cut, joined(pieces));
  });

  const plain = piece.filter(({ text }) => format === "docker" || !text.includes("\r"));
  const several = fc.array(plain, { minLength: 2, maxLength: 8 });
  property("reads lines that end in CR", 30, fc.tuple(several, cutting), ([pieces, cut]) =>
    expectReading(`${pieces.map(WRITERS[format]).join("\r")}\r`, { format }, fields, cut, joined(pieces)),
  );

  test("--grep sees the text as it was written and as it is stored", () => {
    const pieces = [
      { stream: "stdout", text: 'it "timed ', isLast: false },
      { stream: "stderr", text: "other", isLast: true },
      { stream: "stdout", text: 'out" twice', isLast: true },
      { stream: "stderr", text: 'it "timed out" once', isLast: true },
    ];
    const files = { "a.log": `${pieces.map(WRITERS[format]).join("\n")}\n` };
    const { stdout } = cli(`group --grep '^it "timed out"' --grep std --by stream a.log`, files);
    expect(stdout).toBe("stderr\t1\nstdout\t1\n");
  });

  const line = damaged(
    piece.map((each) => WRITERS[format](each, 1)),
    [...' "\\PF\r'],
  );
  property("reads damaged lines alike at any split", 40, fc.tuple(fileOf(line), cutting), async ([text, cut]) => {
    const [whole, split] = [
      await readCut(text, { format }, fields, { splitBytes: 2 ** 30, readBytes: 2 ** 30 }),
      await readCut(text, { format }, fields, cut),
    ];
    expect(split).toEqual(whole);
  });

  test("joins more pieces than a batch has rows, and gives up on one whose rest never comes", async () => {
    const many = (count: number, stream: string, isLast: boolean): Piece[] =>
      Array.from({ length: count }, () => ({ stream, text: "x", isLast }));
    const pieces = [
      ...many(700, "stderr", true),
      ...many(1500, "stdout", false),
      ...many(MAX_GROUP_RECORDS - 2, "stderr", true),
      ...many(1, "stdout", true),
      ...many(1, "stdout", false),
      ...many(1000, "stderr", true),
    ];
    const text = `${pieces.map(WRITERS[format]).join("\n")}\n`;
    const { records, tallies } = await readCut(text, { format }, fields, { splitBytes: 50_000, readBytes: 2 ** 30 });
    expect(records).toEqual(joined(pieces));
    expect(tallies).toEqual({ line: 1 });
  });
});

test("a progress bar in CRI's first line ends no line", () => {
  const [text, cut] = ["\r5% stdout P ", { splitBytes: 2 ** 30, readBytes: 2 ** 30 }];
  return expectReading(`${timeOf(0)} stdout F ${text}\n`, { format: "cri" }, ["message"], cut, [[text]]);
});

test.each([{}, { attrs: { tag: "web" } }])("Docker's messages lose their colours, with %j", async (more) => {
  const line = JSON.stringify({ log: "a=\x1b[31m5\x1b[0m\n", stream: "stdout", ...more, time: timeOf(0) });
  expect(await readLine(line, { format: "docker" }, ["message", "a"])).toEqual(["a=5", "5"]);
});

test("a job that names Docker's own keys reads JSON lines", () => {
  const line = WRITERS.docker({ stream: "stdout", text: "{}", isLast: true }, 0);
  expect(["log", "log.level", "level"].map((field) => detectFormat("a", line, [field], {}))).toEqual([
    "jsonl",
    "jsonl",
    "docker",
  ]);
});

const composed = textOf(["web-1", "db_2", " ", "| ", "|", "é", "2024-03-01T10:00:00.123456789Z ", "a"], 6);
property("compose cuts a line at its first bar", 100, fc.tuple(fileOf(composed), cutting), ([text, cut]) => {
  const expected = byLine(text, (line) => {
    if (line.trim() === "") return undefined;
    const [, container = "", message = line] =
      /^([\w.@-]+) +\|(?: |$)(?:[\d-]{10}T[\d:.]{18}Z(?: |$))?(.*)/.exec(line) ?? [];
    return [container, message];
  });
  return expectReading(text, { format: "compose" }, ["container", "message"], cut, expected);
});

test("peek and a job's whole records have the fields of the message", () => {
  const files = {
    "pod.log": '2024-03-01T10:00:00Z stdout F {"time":5,"req":{"ms":2}}\n2024-03-01T10:00:01Z stderr F WARN a=b\n',
  };
  expect(cli("peek pod.log", files).stdout).toContain(
    "fields: time, stream, message, message.time, req.ms, a, level\n",
  );
  const job = "run --format cri --map 'emit(record.stream, record.req ? record.req.ms + 1 : record.a)' pod.log";
  expect(cli(job, files).stdout).toBe("stderr\tb\nstdout\t3\n");
  expect(cli("group --by user pod.log", files, { status: 2 }).stderr).toContain('no field "user"');
});

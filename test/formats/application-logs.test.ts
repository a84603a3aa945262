// Application logs and syslog, and the fields in their messages. Files are written from known parts, and read back.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { detectFormat } from "../../src/formats/detect.ts";
import { SAMPLES as APP_SAMPLES } from "../../src/formats/named/app.ts";
import { SAMPLES as SYSLOG_SAMPLES } from "../../src/formats/named/syslog.ts";
import { cli } from "../helpers.ts";
import { damaged, property, textOf } from "../property.ts";
import { cutting, expectReading, fileOf, linesOf, readCut, readLine } from "./read.ts";

const plain = (text: string) => text.replaceAll("\u00a0", " ").replaceAll("–", "-");
const WHOLE = { splitBytes: 2 ** 30, readBytes: 2 ** 30 };
const lineEnd = fc.constantFrom("\n", "\r\n");
const sentence = textOf(["ERROR ", "INFO: ", "[warn] ", "é", " ", "7", "- ", "2024-03-01 10:00:00 "], 5).map(
  (text) => `we saw ${text.replaceAll(/^[ -]+/g, "")}.`,
);
const stack = fc.array(fc.constantFrom("\tat a.B(B.java:1)", "Caused by: ERROR x", "", "  10:00:00 x", "Fault: INFO"), {
  maxLength: 3,
});

interface Written {
  head: string;
  message: string;
  fields: string[];
}

function logOf(record: fc.Arbitrary<Written>) {
  return fc.tuple(fc.array(fc.tuple(record, stack), { maxLength: 8 }), lineEnd).map(([records, end]) => ({
    text: records.map(([{ head, message }, more]) => [head + message, ...more].join(end) + end).join(""),
    expected: records.map(([{ fields, message }, more]) => [...fields, [message, ...more].join(end)]),
  }));
}

describe("app", () => {
  const time = fc
    .tuple(
      fc.constantFrom(
        "2024-03-01 ",
        "2024-03-01T",
        "2024/03/01 ",
        "24/03/01 ",
        "01-Mar-2024 ",
        "Mar  1 ",
        "03-01 ",
        "2024-03-01, ",
        "Fri, 01 Mar 2024 ",
        "",
      ),
      fc.constantFrom("10:00:00", "23:59:59,123", "09:08:07.123456789"),
      fc.constantFrom("", "", "Z", "+01:00", " -0500", " UTC", " +0100 CET"),
    )
    .map((parts) => parts.join(""));
  const part = fc.constantFrom("[main] ", "[a[1] b] ", "77 ", "- ", "demo.Shop ", "| ", "ann@db ", "(x) ");
  const level = fc.constantFrom(
    ...["INFO", "WARNING", "INFORMATION", "CRIT"].flatMap((name) =>
      [`${name} `, `${name}: `, `[${name.toLowerCase()}] `, `[${name} ] - `, `app.${name}: `].map((text) => [
        text,
        name,
      ]),
    ),
  );
  const record = fc
    .tuple(time, fc.boolean(), fc.option(fc.tuple(fc.array(part, { maxLength: 4 }), level)), sentence)
    .map(([stamp, isInBrackets, rest, message]) => ({
      head: (isInBrackets ? `[${stamp}] ` : `${stamp} `) + (rest ? rest[0].join("") + rest[1][0] : ""),
      message,
      fields: [stamp, rest?.[1][1] ?? ""],
    }));

  property("gives back what was written", 100, fc.tuple(logOf(record), cutting), ([{ text, expected }, cut]) =>
    expectReading(text, { format: "app" }, ["time", "level", "message"], cut, expected),
  );

  const compact = fc.constantFrom("240301 100000", "20240301-9:08:07");
  const behindLead = fc.tuple(fc.nat(300), fc.oneof(time, compact));
  property("finds a stamp at any distance", 50, behindLead, async ([length, stamp]) => {
    const line = `[${"x".repeat(length + 1)}] ${stamp}`;
    expect(await readLine(line, { format: "app" }, ["time"])).toEqual([stamp]);
  });

  test.each([
    ["error opening the file", ""],
    ["got ERROR from the peer", ""],
    ["Done. ERROR count is 0", ""],
    ["dial: error: timed out", ""],
    ["GET /ERROR 200", ""],
    ['"a" ERROR b', ""],
    ["I think so", ""],
    ["LOG rotated", ""],
    ["[system] WARN x", "WARN"],
    ["main.go:7: ERROR x", "ERROR"],
    ["\x1b[31mERROR\x1b[0m x", "ERROR"],
    ["paid level=warn", "WARN"],
  ])("the level of %j is %j", async (rest, expected) => {
    expect(await readLine(`2024/03/01 10:00:00 ${rest}`, { format: "app" }, ["level"])).toEqual([expected]);
  });
});

describe("syslog", () => {
  const priority = fc.constantFrom(["0", "kern", "EMERG"], ["38", "auth", "INFO"], ["191", "local7", "DEBUG"]);
  const iso = fc.constantFrom("2024-03-01T10:00:00Z", "2024-03-01T10:00:00.123456+01:00");
  const bsd = fc.constantFrom("Mar  1 10:00:00", "Dec 31 23:59:59", "Mar 1 10:00:00", "Mar 01 10:00:00.250000");
  const names = fc.tuple(
    fc.constantFrom("box", "192.0.2.1", "2001:db8::1", "bäck", "a".repeat(70)),
    fc.constantFrom("sshd", "postfix/smtpd", "su(pam_unix)", "(sd-pam)"),
    fc.constantFrom("", "7", "123456"),
  );
  const old = fc.tuple(fc.option(priority), fc.oneof(bsd, iso), names, sentence).map(([first, time, all, message]) => ({
    head: `${first ? `<${first[0]}>` : ""}${time} ${all[0]} ${all[1]}${all[2] && `[${all[2]}]`}: `,
    message,
    fields: [time, ...all, ...(first?.slice(1) ?? ["", ""])],
  }));
  const data = fc.constantFrom("-", "[a@1]", '[a b="c ] \\" d"][e f="g"]');
  const modern = fc.tuple(priority, iso, names, data, sentence).map(([first, time, all, elements, message]) => ({
    head: `<${first[0]}>1 ${time} ${all.map((name) => name || "-").join(" ")} - ${elements} `,
    message,
    fields: [time, ...all, ...first.slice(1)],
  }));
  const fields = ["time", "host", "app", "pid", "facility", "level", "message"];

  property("gives back what was written", 100, fc.tuple(logOf(fc.oneof(old, modern)), cutting), ([log, cut]) =>
    expectReading(log.text, { format: "syslog" }, fields, cut, log.expected),
  );
});

describe.each([
  ["app", APP_SAMPLES],
  ["syslog", SYSLOG_SAMPLES],
] as const)("damaged lines of %s", (format, samples) => {
  const line = damaged(fc.constantFrom(...samples.flatMap(({ text }) => linesOf(text))), [...'[]{}"= :-é9\t\u00a0–']);
  const fields = ["_record", "time", "message", "level", "user"];

  property(
    "are read alike at any split, each within its record",
    60,
    fc.tuple(fileOf(line), cutting),
    async (input) => {
      const [text, cut] = input;
      const whole = await readCut(text, { format }, fields, WHOLE);
      expect(await readCut(text, { format }, fields, cut)).toEqual(whole);
      for (const [record, time, message] of whole.records) {
        expect(plain(record)).toContain(plain(time));
        expect(record.endsWith(message)).toBe(true);
      }
      if (format === "app")
        expect(
          whole.records
            .map(([record]) => record)
            .join("")
            .replace(/\s/g, ""),
        ).toBe(text.replace(/\s/g, ""));
    },
  );
});

describe("fields in a message", () => {
  const key = fc.constantFrom("a", "ab", "a.b", "user_id");
  const bare = fc.stringMatching(/^[a-z0-9/=.]{0,40}$/).map((value) => [value, value]);
  const quoted = textOf(["x", " a=1 ", '"', "é", "{", ","], 4).map((value) => [JSON.stringify(value), value]);
  const frame = fc.constantFrom(["", ""], ["", ","], ["(", ")"], ["[", "];"]);
  const pair = fc.tuple(key, fc.oneof(bare, quoted), frame).map(([name, [written, value], [front, back]]) => ({
    text: `${front}${name}=${written}${back}`,
    entries: [[name, value]],
  }));
  const word = fc.constantFrom("a", "/p?a=1", "x = y", "{ab}", "é").map((text) => ({ text, entries: [] }));
  const object = fc.option(fc.dictionary(key, textOf(["x", " a=2 ", '"', "}"], 3), { minKeys: 1 }));
  const names = ["a", "ab", "a.b", "user_id"];

  property(
    "are its pairs and its JSON",
    200,
    fc.tuple(fc.array(fc.oneof(pair, word)), object),
    async ([parts, json]) => {
      const message = [...parts.map(({ text }) => text), json ? JSON.stringify(json) : ""].join(" ");
      const expected = { ...Object.fromEntries(parts.flatMap(({ entries }) => entries)), ...json };
      const read = await readLine(`2024-03-01 10:00:00 INFO ${message}\n\tat a=9`, { format: "app" }, names);
      expect(read).toEqual(names.map((name) => expected[name] ?? ""));
    },
  );

  const PAIR = /(?<=^|[ \t,;:([{<\u00a0])([\w.@-]+)=/;
  const IN_QUOTES = /^"((?:[^"\\]|\\.)*)"(?![a-z\d])|^'((?:[^'\\]|\\.|(?<!=)'(?![ \t]|$))*)'(?=[ \t]|$)/i;

  /** Reads every pair in turn, for text in which nothing opens a bracket or an object. */
  function pairsOf(text: string): Record<string, string> {
    const pair = PAIR.exec(text);
    if (!pair) return {};
    const rest = text.slice(pair.index + pair[0].length);
    const inQuotes = IN_QUOTES.exec(rest);
    if (!inQuotes && rest.startsWith('"')) return {};
    const [written] = inQuotes ?? /^[^ \t\u00a0]*/.exec(rest)!;
    const value = inQuotes
      ? written.slice(1, -1).replaceAll(`\\${written[0]}`, written[0])
      : written.replace(/[,;)]+$/, "");
    return { [pair[1]]: value, ...pairsOf(rest.slice(written.length)) };
  }

  const keys = [" a=", " a=", " ab=", " ba=", " q=", "a=", ' q="x a=1 y"', ' a="x"', " q='x a=2'"];
  const marks = ['"', "'", '\\"', " ", "\t", "\u00a0", "£", ",", ")", "=", "x", "7", "y".repeat(29)];
  const messages = fc.array(textOf([...keys, ...marks], 12), { maxLength: 30, size: "max" });
  const wanted = fc.subarray(["a", "ab", "ba", "q", "x a"], { minLength: 1 });

  property("are the same whichever are asked for", 100, fc.tuple(messages, wanted), ([texts, fields]) => {
    const text = texts.map((message) => `2024-03-01T10:00:00.1Z stdout F ${message}\n`).join("");
    const expected = texts.map(pairsOf).map((pairs) => fields.map((field) => pairs[field] ?? ""));
    return expectReading(text, { format: "cri" }, fields, WHOLE, expected);
  });

  const front = fc.array(fc.constantFrom("a=1 ", "thread=pool-1-thread-12 ", "at=10:00 ", 'q="x" '), { maxLength: 7 });
  const levels = "INFO ~[info] ~(info) ~<info> ~info:~info\t~info|~info  ~info - ~a=b.INFO: ~:INFO ~]INFO ";
  const marked = fc.constantFrom(...levels.split("~"), "info ", "info=", "a= INFO ");
  const lines = fc.array(fc.tuple(front, marked, fc.nat(40)), { maxLength: 30, size: "max" });

  property("give way to a level among the first six parts", 30, lines, (all) => {
    const written = all.map(([pairs, word, length]) => `${pairs.join("")}${word}${"x".repeat(length + 1)} level=own`);
    const text = written.map((message) => `2024-03-01T10:00:00.1Z stdout F ${message}\n`).join("");
    const hasLevel = all.map(([pairs, word]) => pairs.length < 6 && levels.split("~").includes(word));
    return expectReading(
      text,
      { format: "cri" },
      ["level"],
      WHOLE,
      hasLevel.map((has) => [has ? "INFO" : "own"]),
    );
  });
});

test.each([
  ["2024-03-01 10:00:00,5,ann\n2024-03-01 10:00:01,6,bo", "csv"],
  ["2024-03-01 10:00:00,123,ERROR\n2024-03-01 10:00:01,456,INFO", "csv"],
  ["2024-03-01 10:00:00 UTC,5\n2024-03-01 10:00:01 +0000,6", "csv"],
  ["2024-03-01 10:00:00, 5, 6\n2024-03-01 10:00:01, 7, 8", "csv"],
  ["2024-03-01T10:00:00Z\tann\t5\n2024-03-01T10:00:01Z\tbo\t6", "csv"],
  ["3/1/2024 10:00:00 AM;5\n3/1/2024 10:00:01 PM;6", "csv"],
  ["time\tlevel\ttext\n2024-03-01T10:00:00Z\tINFO\ta\n2024-03-01T10:00:01Z\tWARN\tb", "csv"],
  ["time,street\n2024-03-01 10:00:00,123 Main St\n2024-03-01 10:00:01,456 Side St", "csv"],
  ["2024-03-01, 10:00:00, 5\n2024-03-01, 10:00:01, 7", "csv"],
  ["Fri, 01 Mar 2024 10:00:00 GMT shop up\nFri, 01 Mar 2024 10:00:01 GMT shop down", "app"],
  ["name  | age\nann   | 5\nbo    | 6", "csv"],
  ["2024-03-01 10:00:00,123 INFO a\n2024-03-01 10:00:01,456 WARN b", "app"],
  [`2024-03-01 10:00:00,123 ERROR a\n${"\tat a.B(c, d)\n".repeat(50)}`, "app"],
  ["  _ banner _\n2024-03-01T10:00:00Z INFO server: up", "app"],
])("%j is %s", (text, format) => expect(detectFormat("data", text, [], {})).toBe(format));

test("the stamps of glog and logcat have the month first", () => {
  const input = "I0302 10:00:00.123456 1 a.go:1] a\n04-05 11:00:00.123 1 2 W Shop: b\n";
  const { stdout } = cli("group --year 2024 --by time:1h,level a.log", { "a.log": input });
  expect(stdout).toBe("2024-03-02T10:00:00Z\tINFO\t1\n2024-04-05T11:00:00Z\tWARNING\t1\n");
});

const REQUEST = '192.0.2.1 - - [02/Mar/2024:10:00:01 +0000] "GET / HTTP/1.1" 200 5';

test.each([
  [`2024-03-01T10:00:00.1Z stdout F ${REQUEST}`, "cri"],
  [`web-1  | ${REQUEST}`, "compose"],
  ["2024-03-01T10:00:00.123Z api INFO: started", "app"],
  ['{"log":"a shipper has trimmed this","stream":"stdout","time":"2024-03-01T10:00:00.1Z"}', "jsonl"],
])("a file of %j is %s", (text, format) => expect(detectFormat("data", text, [], {})).toBe(format));

test.each([
  [REQUEST, "02/Mar/2024:10:00:01 +0000", ""],
  ["[GIN] 2024/03/02 - 10:00:01 | 200 | 1ms", "2024/03/02 - 10:00:01", ""],
  ['{"level":"error","msg":"down"}', "", "ERROR"],
  ['{"name":"shop","level":"info","ts":1709287200.5}', "1709287200.5", "INFO"],
  ["time=2024-03-02T10:00:01Z level=warn msg=slow", "2024-03-02T10:00:01Z", "WARN"],
  ["[pod/web-1/shop] 2024-03-02 10:00:01 ERROR down", "2024-03-02 10:00:01", "ERROR"],
  ["ERROR:    down", "", "ERROR"],
  ["CRITICAL: down", "", "CRITICAL"],
  ["WARNING:my shop:slow", "", "WARNING"],
  ["ERROR   | 2024-03-02 10:00:01 | down", "2024-03-02 10:00:01", "ERROR"],
])("%j is no part of the record before", (line, ...fields) =>
  expectReading(`2024-03-01 10:00:00 INFO up\n${line}\n`, { format: "app" }, ["time", "level"], WHOLE, [
    ["2024-03-01 10:00:00", "INFO"],
    fields,
  ]),
);

const STAMP = "2024-03-01 10:00:00,123";

test.each([
  ["a traceback that quotes Postgres", "ERROR:  no such table"],
  ["a payload", '{"user":"ann","time":5}'],
  ["a list of settings", "time=5 level=3"],
])("%s belongs to the record before", (_, line) =>
  expectReading(`${STAMP} INFO up\n${line}\n`, { format: "app" }, ["message"], WHOLE, [[`up\n${line}`]]),
);

describe("a level that nothing sets apart from the text", () => {
  const levelsOf = fc.constantFrom<[lines: string[], levels: string[]]>(
    [
      ["I am up", "I am down"],
      ["", ""],
    ],
    [
      ["root INFO a", "db ERROR b", "db said ERROR c"],
      ["INFO", "ERROR", ""],
    ],
    [
      ["demo.db INFO a", "root WARNING b"],
      ["INFO", "WARNING"],
    ],
    [
      ["box shop[7] DEBUG a", "box shop[7] ERROR b"],
      ["DEBUG", "ERROR"],
    ],
    [
      ["info a", "error b", "no error c"],
      ["INFO", "ERROR", ""],
    ],
    [
      ["warning/Store: a", "information/Api: b"],
      ["WARNING", "INFORMATION"],
    ],
    [
      ["I NETWORK  [main] a", "W STORAGE  [main] b"],
      ["INFO", "WARNING"],
    ],
    [
      ["INFO a", "got ERROR b", "error c"],
      ["INFO", "", ""],
    ],
    [
      ["error opening a", "started", "got ERROR b"],
      ["", "", ""],
    ],
    [
      ["set the level to DEBUG now", "set the level to INFO now"],
      ["", ""],
    ],
  );
  property("counts if the first two lines have one", 40, fc.tuple(levelsOf, cutting), ([[lines, levels], cut]) => {
    const text = lines.map((line) => `${STAMP} ${line}\n\tat a.B\n`).join("");
    return expectReading(
      text,
      { format: "app" },
      ["level"],
      cut,
      levels.map((level) => [level]),
    );
  });
});

describe.each([
  ["app", `${STAMP} - WARN  [main] `, [STAMP, "WARN"], "[main] "],
  ["app", "Mar 01, 2024 9:00:00 AM INFO ", ["Mar 01, 2024 9:00:00 AM", "INFO"], ""],
  ["syslog", "Mar  1 10:00:00 box shop[7]: ", ["Mar  1 10:00:00", "WARN"], "WARN "],
  ["compose", "web-1  | ", [STAMP, "INFO"], `${STAMP} INFO `],
] as const)("no-break spaces in a line of %s", (format, front, fields, rest) => {
  const spaced = (text: string, spaces: string[]) =>
    fc
      .array(fc.constantFrom(...spaces), { minLength: text.length, maxLength: text.length })
      .map((chosen) => text.replace(/ /g, (_, at) => chosen[at]));
  const head = spaced(front.replace("[main] ", ""), [" ", "\u00a0", "\u202f"]);
  const lines = fc.array(fc.tuple(head, spaced(`${rest}paid – user=ann n=1`, [" ", "\u00a0"])), { minLength: 1 });

  property("part its fields, and stay in its message", 15, fc.tuple(lines, cutting), ([written, cut]) => {
    const text = written.map((parts) => `${parts.join("")}\n`).join("");
    expect(detectFormat("data", text, [], {})).toBe(format);
    const expected = written.map(([, message]) => [...fields, "ann", message]);
    return expectReading(text, { format }, ["time", "level", "user", "message"], cut, expected);
  });
});

test("a log is told below a long banner", () => {
  const text = `${"~~ banner ~~\n".repeat(60)}${`${STAMP} INFO up\n`.repeat(3)}`;
  expect(detectFormat("data", text, ["level"], {})).toBe("app");
});

test("--year is that of a log's first stamp, and Gin's stamps are times", () => {
  const files = {
    "a.log": `${"Dec 31 23:59:59 box shop: a\n".repeat(50)}${"Jan  1 00:00:01 box shop: b\n".repeat(50)}`,
    "b.log": "Mar  1 10:00:00 box shop: a\nFeb  1 10:00:00 box shop: b\n",
    "c.log": "[GIN] 2020/03/02 - 10:00:01 | 200 | 1ms | a\n",
  };
  const { stdout, stderr } = cli("group --year 2023 --by time:1d --split-size 1K a.log b.log c.log", files);
  expect(stdout.replaceAll("T00:00:00Z", "")).toBe(
    "2020-03-02\t1\n2023-02-01\t1\n2023-03-01\t1\n2023-12-31\t50\n2024-01-01\t50\n",
  );
  expect(stderr.match(/.*New Year.*/g)).toEqual([expect.stringMatching(/a\.log: --year 2023 .* 2024$/)]);
});

test.each([
  ["app", '2024-03-01 10:00:00 paid level=warn\n{"level":"info","ts":17}\n', "2024-03-01 10:00:00\tWARN\n17\tINFO\n"],
  ["compose", 'web-1  | {"level":"info","ts":17}\n', "17\tinfo\n"],
  ["syslog", 'Mar  1 10:00:00 box shop[7]: {"level":30}\n', "Mar  1 10:00:00\t30\n"],
])("a job's whole record of %s has the texts that its message supplies", (format, text, expected) => {
  const job = "export default { map: ({ time, level }, emit) => emit(time.trim(), level.trim()), reducers: 0 };";
  expect(cli(`run job.mjs --format ${format} a.log`, { "job.mjs": job, "a.log": text }).stdout).toBe(expected);
});

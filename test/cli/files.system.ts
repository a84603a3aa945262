// Files as people save them give the clean file's result, or a message that names the cause.
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { folderWith, mapfold } from "../helpers.ts";

const CLEAN = "user,amount\n男,1.50\nbo,2\n男,3\n";
const SUMS = "bo\t2\n男\t4.50\n";

function run(args: string, content: string | Uint8Array, status = 0, name = "a.csv") {
  return mapfold([...args.split(" "), name], { cwd: folderWith({ [name]: content }), status });
}

const SUM = "group --by user --agg sum:amount";

test.each<[string, string | Uint8Array, string?]>([
  ["a byte-order mark", `\ufeff${CLEAN}`],
  ["UTF-16 with tabs", iconv.encode(CLEAN.replaceAll(",", "\t"), "utf-16be", { addBOM: true })],
  ["GBK", iconv.encode(CLEAN, "gbk"), " --encoding gbk"],
  ["Shift JIS", iconv.encode(CLEAN, "shift_jis"), " --encoding shift_jis"],
  ["CR alone", CLEAN.replaceAll("\n", "\r")],
  [
    "semicolons, CRLF and quotes",
    CLEAN.replace(/[^,\n]+/g, '"$&"')
      .replaceAll(",", ";")
      .replaceAll("\n", "\r\n"),
  ],
  ["other letter case and spaces in the header", CLEAN.replace("user,amount", " User ,AMOUNT")],
  ["a space after each separator", CLEAN.replaceAll(",", ", ")],
  ["empty rows", `\n,\n${CLEAN},\n\n`],
  ["a trailing separator", CLEAN.replaceAll("\n", ",\n")],
  ["Excel's separator line", `sep=;\r\n${CLEAN.replaceAll(",", ";")}`],
])("%s", (_, content, options = "") => {
  expect(run(SUM + options, content)).toMatchObject({ stdout: SUMS, stderr: "" });
});

test("columns in another order in each file", () => {
  const cwd = folderWith({ "in/a.csv": "user,amount\n男,1.50\n", "in/b.csv": "amount;x;user\n2;;bo\n3;;男\n" });
  expect(mapfold([...SUM.split(" "), "in"], { cwd }).stdout).toBe(SUMS);
  expect(mapfold(["sort", "in"], { cwd, status: 1 }).stderr).toContain("headers of in/a.csv and in/b.csv differ");
});

test("a title is passed over, and is doubted if no header plainly follows", () => {
  const titled = `Sales,\n\n${CLEAN}`;
  expect(run(SUM, titled)).toMatchObject({
    stdout: SUMS,
    stderr: "mapfold: a.csv: passed over 1 row above the header\n",
  });
  expect(run("peek", `Sales\n${CLEAN}`).stdout).toContain("fields: user, amount\n");
  expect(run("sort", titled).stdout).toBe("user,amount\nbo,2\n男,1.50\n男,3\n");
  expect(run("sort", "Sales,\na,b\nc,d\n").stderr).toContain('took "Sales," for the header');
  expect(run("sort", ",amount\n0,1\n1,2\n").stderr).toBe("");
});

test.each<[string, string | Uint8Array, string]>([
  [SUM, 'user,amount\nbo,"1,234"\n', "--decimal point"],
  [SUM, "user,amount\nbo,1,234\n", "more cells than the 2 of the header"],
  [SUM, 'user,amount\n"bo,1\nal,2\n', "a.csv:2: a quoted cell is not closed"],
  [SUM, iconv.encode(CLEAN, "gbk"), "--encoding"],
  ["wordcount", iconv.encode("some words in UTF-16", "utf-16le"), "Add --encoding utf-16le"],
  ["group --by day:1d", "day\n01/02/2024\n", "day and month are never guessed"],
])("%s fails with its cause: %#", (args, content, message) => {
  expect(run(args, content, 1).stderr).toContain(message);
});

test("a file of another format than its name says gets a way out", () => {
  expect(run(SUM, "user,amount\n", 2, "a.tsv").stderr).toContain("add --format csv");
  expect(run(SUM, '[\n  {"user": 1}\n]\n', 1, "a.jsonl").stderr).toContain("use --format json");
});

test("text stays lines when only _record is used, even if it looks like a table", () => {
  expect(run("sort --where _record~,", "c,d\na,b\nx,y\n", 0, "a.txt").stdout).toBe("a,b\nc,d\nx,y\n");
});

test("a regular expression keeps a character whole, and takes flags and needless escapes", () => {
  expect(run(String.raw`group --regex (?i)^X\-\"(?P<first>.) --by first`, 'x-"😀a\n', 0, "a.txt").stdout).toBe(
    "😀\t1\n",
  );
  expect(run("group --regex {(?<inner>.+)} --by inner", "{a}\n", 0, "a.txt").stdout).toBe("a\t1\n");
});

test("a field of --where that no record has is reported", () => {
  expect(run("group --where user=ann", '{"level":"error"}\n', 0, "a.jsonl")).toMatchObject({
    stdout: "0\n",
    stderr: expect.stringContaining('no field "user"'),
  });
});

test("sums keep every digit", () => {
  const numbers = `n\n${"9".repeat(40)}\n1\n0.${"0".repeat(29)}1\n1e2\n`;
  expect(run("group --agg sum:n,min:n,max:n", numbers).stdout).toBe(
    `1${"0".repeat(37)}100.${"0".repeat(29)}1\t0.${"0".repeat(29)}1\t${"9".repeat(40)}\n`,
  );
});

test("buckets follow the clock changes of --tz", () => {
  const times = "t\n2024-10-27T00:30:00Z\n2024-10-27T01:30:00Z\n2024-10-27T22:59:00Z\n2024-10-28 00:00\n";
  expect(run("group --by t:1d --tz Europe/Berlin", times).stdout).toBe(
    "2024-10-26T22:00:00Z\t3\n2024-10-27T23:00:00Z\t1\n",
  );
  expect(run("group --by t:1h --tz Europe/Berlin", times).stdout.match(/\t1\n/g)).toHaveLength(4);
});

test.each([
  ["sort --by team:desc", "user,amount\n男,1.50\n男,3\nbo,2\n"],
  ["dedupe --by team", "user,amount\nbo,2\n男,1.50\n"],
  ["group --by team", "\t1\nred\t2\n"],
])("%s with a lookup table as a spreadsheet saves it", (args, stdout) => {
  const cwd = folderWith({ "a.csv": CLEAN, "t.csv": '\ufeffTeams\r\nTeam;USER\r\n"red";男\r\nblue;al\r\n' });
  expect(
    mapfold([...args.split(" "), "--lookup", "t.csv", "--on", "user", "--split-size", "8", "a.csv"], { cwd }),
  ).toMatchObject({
    stdout,
    stderr:
      "mapfold: t.csv: passed over 1 row above the header\n" +
      (args.startsWith("dedupe") ? "mapfold: kept 1 record with no team to compare\n" : "") +
      "mapfold: --lookup had no row for 1 record\n",
  });
});

test("a lookup table with a key twice is refused", () => {
  expect(run("group --lookup a.csv --on user", CLEAN, 1).stderr).toContain('two rows whose user is "男"');
});

test("key-value lines with another separator get a notice, and some lines without one get none", () => {
  const args = "group --format kv --by key --agg sum:value";
  expect(run(args, "a;1\nb;2\n").stderr).toContain('a.csv: its first lines have no "\\t", so each is all key');
  expect(run(args, "a\nb\t2\n")).toMatchObject({ stdout: "a\t0\nb\t2\n", stderr: "" });
});

test("a remark on a lookup table is told once", () => {
  const cwd = folderWith({ "a.csv": CLEAN, "teams.csv": "# teams\nuser, team\n男, red\nbo, blue\n" });
  const { stderr } = mapfold("group --lookup teams.csv --on user --by team --split-size 9 a.csv".split(" "), { cwd });
  expect(stderr).toMatch(/^mapfold: teams.csv: passed over 1 comment line.*\n$/);
});

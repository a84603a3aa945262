// Jobs whose inputs differ in format, and what peek says of them.
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { IS_WINDOWS } from "../../src/core/platform/system.ts";
import { cli } from "../helpers.ts";
import { tarOf } from "../input/archives.ts";

const ACCESS = '192.0.2.1 - - [01/Mar/2024:10:00:00 +0000] "GET /a HTTP/1.1" 200 5\n';
const JSON_LINE = '{"ts":"2024-03-01T11:00:00Z","status":500,"level":"error"}\n';
const FILES = {
  a: ACCESS,
  b: gzipSync(JSON_LINE),
  c: "",
  d: "status,timestamp,shop\n404,2024-03-01T12:00:00Z,east\n",
  e: ACCESS.replace("10:00", "13:00"),
  f: gzipSync(JSON_LINE),
};
const ALL = Object.keys(FILES).join(" ");

test("a field that an input's format lacks is missing there, and each has its own time field", () => {
  expect(cli(`filter --fields _file,status,path,level,shop --since 2024-03-01T10:30 ${ALL}`, FILES).stdout).toBe(
    "b\t500\t\terror\t\nd\t404\t\t\teast\ne\t200\t/a\t\t\nf\t500\t\terror\t\n",
  );
});

test("a job file's fields are read in each input's format", () => {
  const job = 'export default { fields: { status: "number" }, map: (r, emit) => emit(r.status, 1), reducers: 0 };';
  expect(cli(`run job.mjs ${ALL}`, { ...FILES, "job.mjs": job }).stdout).toBe(
    "200\t1\n500\t1\n404\t1\n200\t1\n500\t1\n",
  );
});

test.each([
  ["group --by status,levle a b", 'has no field "levle". Did you mean level?'],
  ["group --by status,level a d", 'the access log has no field "level"'],
  ["group --by status a notes", "can't tell the format of notes"],
  ["group --by status a list", "can't tell the format of list"],
  ["sort --by status a d", "some inputs are tables and some are not"],
])("%s is refused", (command, message) => {
  const files = { ...FILES, notes: "Read me first\n", list: "eggs, milk\nsalt, tea\n" };
  expect(cli(command, files, { status: 2 }).stderr).toContain(message);
});

test("each member of an archive has its own format", async () => {
  const files = {
    "b.tgz": gzipSync(
      await tarOf([
        ["a", ACCESS],
        ["b", JSON_LINE],
        ["c", JSON_LINE],
      ]),
    ),
  };
  expect(cli("group --by status b.tgz", files).stdout).toBe("200\t1\n500\t2\n");
  expect(cli("peek b.tgz", files).stdout).toContain("try:    mapfold group --by level --top 10 b.tgz\n");
});

test("peek lists the inputs, and shows one of each format", () => {
  const { stdout } = cli(`peek ${ALL}`, FILES);
  expect(stdout).toContain("inputs:\n  a  access\n  b  jsonl\n  d  csv\n  e  access\n  f  jsonl\n");
  expect(stdout.match(/^(file|try): .*/gm)).toEqual([
    "file:   a",
    "try:    mapfold group --by status --top 10 a",
    "file:   b",
    "try:    mapfold group --by level --top 10 b",
    "file:   d",
    "try:    mapfold group --by status --top 10 d",
  ]);
});

test.skipIf(IS_WINDOWS)("the command that peek offers keeps names as text, and the options that were given", () => {
  const { stdout } = cli("peek --separator ; .", { "it's $(x).txt": "a `b`;n\nx;1\nx;1\ny;1\n" });
  expect(stdout).toContain("try:    mapfold group --by 'a `b`' --top 10 --separator ';' './it'\\''s $(x).txt'\n");
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { damaged, property, textOf } from "../property.ts";
import { byLine, cutting, expectReading, fileOf, readLine } from "./read.ts";

const FIELDS = "ip user time request method url path query protocol status bytes referer agent host".split(" ");
const STAMP = "01/Mar/2024:10:00:00 +0000";

const quoted = textOf(["a", "/", " ", "?", '\\"', "\\\\", "\\x16", "é", "]", "-"], 6);
const url = textOf(["/", "a", "?", "=", "%20", '\\"', " "], 6);
const address = fc.constantFrom("10.0.0.1", "2001:db8::1", "a-host-with-a-long-name.example", "unix:", "-");
const line = fc
  .record({
    host: fc.constantFrom("", "", "", "example.com:443 "),
    ips: fc.oneof(fc.tuple(address), fc.array(address, { minLength: 1, maxLength: 4 })),
    ident: fc.constantFrom("-", "-", "-", "bob"),
    user: fc.constantFrom("-", "-", "ann", "ann lee", '""'),
    time: fc.constantFrom(STAMP, STAMP, STAMP, `${STAMP} UTC`, "2024-03-01T10:00:00.123Z", "1709287200"),
    request: fc.oneof(
      fc
        .tuple(url, fc.constantFrom(" HTTP/1.1", " HTTP/2.0", " HTTP/3", " http/1.0", " RTSP/1.0", ""))
        .map((parts) => `GET ${parts.join("")}`),
      quoted,
    ),
    status: fc.constantFrom("200", "404", "-", "0"),
    bytes: fc.oneof(fc.constant("-"), fc.nat().map(String), fc.nat(999).map(String)),
    more: fc.constantFrom("", "", "", " 0.003"),
    rest: fc.option(fc.tuple(quoted, quoted, fc.constantFrom("", "", ' "-" 0.003'))),
  })
  .map(({ host, ips, ident, user, time, request, status, bytes, more, rest }) => {
    const common = `${host}${ips.join(", ")} ${ident} ${user} [${time}] "${request}" ${status} ${bytes}${more}`;
    return rest ? `${common} "${rest[0]}" "${rest[1]}"${rest[2]}` : common;
  });

const ADDRESS = String.raw`[\w.:%/@*+=[\]-]+`;
const NUMERIC = String.raw`(?:\d+\.\d+\.|[\da-fA-F]*:)`;
const CLIENT = `(?<ip>${ADDRESS})(?:, *${ADDRESS})* +`;
const HOST = `(?<host>${ADDRESS}) +`;
const NAME = String.raw`(?!- |\[\d)[^ ]+`;
const USER = String.raw`(?<user>-|${NAME}(?: +(?!\[)${NAME})*) +\[`;
const HEADS = [
  `${CLIENT}- +${USER}`,
  String.raw`${CLIENT}-  +\[`,
  `${HOST}(?!- )${CLIENT}- +${USER}`,
  `${HOST}(?=${NUMERIC})${CLIENT}[^ ]+ +${USER}`,
  `${CLIENT}(?!${NUMERIC})[^ ]+ +${USER}`,
].map((head) => new RegExp(`^ *${head}`));
const TIME = /^(?<time>(?=[^\]]*\d:\d\d)[\w /:+.,()-]{1,64}|\d{9,}(?:\.\d+)?)\] +"/;
const STATUS_AND_BYTES = /^(?<status>\d{3}|0|-) +(?<bytes>\d+|-)(?: +[^ "]+)*(?: +"| *$)/;
/** A value and its closing quote. Other quotes may stand inside a word. */
const beforeSpace = (name: string) => String.raw`^(?<${name}>(?:\\.|[^"\\]|(?<!^ |[^\\] |\\\\ )"(?! ))*?)" +`;
const ESCAPED = String.raw`(?:[^"\\]|\\.|\\$)*`;

function parseRequest(request: string): Record<string, string> {
  const [, method, target = "", protocol] =
    /^([^ ]+)((?: .*?)??) ((?:[Hh][Tt][Tt][Pp]|[A-Z]+)\/[\d.]+)$/.exec(request) ?? /^([^ ]+) (.*)$/.exec(request) ?? [];
  const [path, ...query] = target.trim().split("?");
  return { method, url: target.trim(), protocol, path, query: query.join("?") };
}

function parse(rest: string): Record<string, string> | "bad" {
  const fields: Record<string, string> = {};
  const take = (...forms: (RegExp | string)[]) => {
    const match = forms.map((form) => new RegExp(form).exec(rest)).find(Boolean);
    Object.assign(fields, match?.groups);
    rest = rest.slice(match?.[0].length);
    return Boolean(match);
  };
  const isWhole =
    take(...HEADS) &&
    take(TIME) &&
    take(`^(?<request>${ESCAPED})" +`, beforeSpace("request")) &&
    take(STATUS_AND_BYTES) &&
    take(`^(?<referer>${ESCAPED})(?:" +"|(?:" *)?$)`, `${beforeSpace("referer")}"`) &&
    take(`^(?<agent>${ESCAPED})(?:" |"?$)`);
  if (!isWhole) return "bad";
  for (const name of ["status", "bytes"]) if (fields[name] === "-") fields[name] = "";
  return { ...fields, ...parseRequest(fields.request) };
}

const log = fileOf(damaged(line, [" ", '"', "\\", "[", "]", "x", "-", "\n", "7"]));
/** Now and then more lines than the kernel takes at once. */
const anyLog = fc.oneof(
  { weight: 30, arbitrary: log },
  log.map((text) => text.repeat(40)),
);

property("scanner access", 250, fc.tuple(anyLog, fc.shuffledSubarray(FIELDS), cutting), ([text, wanted, cuts]) => {
  const expected = byLine(text, (record) => {
    if (!record.trim()) return undefined;
    const fields = parse(record);
    return fields === "bad" ? fields : wanted.map((name) => fields[name] ?? "");
  });
  return expectReading(text, { format: "access" }, wanted, cuts, expected);
});

const read = (text: string, fields: string) => readLine(text, { format: "access" }, fields.split(","));
const TAIL = `[${STAMP}] "GET /a HTTP/1.1" 200 10 "-" "demo/1"`;

test.each([
  ["192.0.2.1 - -", ["", "192.0.2.1", "-"]],
  ["::ffff:192.0.2.9 - ann lee", ["", "::ffff:192.0.2.9", "ann lee"]],
  ["unix: - -", ["", "unix:", "-"]],
  ["- - ann lee", ["", "-", "ann lee"]],
  ["pc.example bob ann lee", ["", "pc.example", "ann lee"]],
  ["example.com:443 192.0.2.1 - -", ["example.com:443", "192.0.2.1", "-"]],
  ["example.com pc.example - ann", ["example.com", "pc.example", "ann"]],
  ["192.0.2.1, 198.51.100.7 - -", ["", "192.0.2.1", "-"]],
  ["example.com 192.0.2.1,198.51.100.7, unknown - -", ["example.com", "192.0.2.1", "-"]],
])("the head %s", async (head, fields) => {
  expect(await read(`${head} ${TAIL}`, "host,ip,user")).toEqual(fields);
});

test.each([
  ["GET /my file.pdf HTTP/1.1", ["GET", "/my file.pdf", "HTTP/1.1"]],
  ["GET /my file.pdf", ["GET", "/my file.pdf", ""]],
  ["GET /my docs/1", ["GET", "/my docs/1", ""]],
  ["GET /health", ["GET", "/health", ""]],
  ['GET /a"b HTTP/2', ["GET", '/a"b', "HTTP/2"]],
  ["-", ["", "", ""]],
])("the request %s", async (request, fields) => {
  expect(await read(`::1 - - [${STAMP}] "${request}" 200 10`, "method,path,protocol")).toEqual(fields);
});

test.each([
  [`Mar 1 10:00:00 web nginx: ::1 - - ${TAIL}`, "expected"],
  [`::1 - - - ${TAIL}`, "after user"],
  ["a : y", "no such line begins with 'a : y'"],
  [`::1 - - ${TAIL.replace(STAMP, "yesterday")}`, "expected time (a time stamp) at byte 10, but found 'yesterday"],
  [`::1 - - ${TAIL.replace("200", "2000")}`, "expected status (three digits)"],
  [`::1 - - ${TAIL.replace("10 ", "10k ")}`, "after bytes"],
  [`::1 - - ${TAIL.replace('" "', '" ')}`, `expected '" "' after referer`],
  [`::1 - - ${TAIL}::2 - - ${TAIL}`, "expected a space or the end of the line"],
  [`::1 - - [${STAMP}] "GET /a::2 - - ${TAIL}`, "after request"],
  [`::1 - - [${STAMP}] "GET / HTTP/1.1" 200`, "but the line ends"],
])("%s is bad, whichever field is named", async (text, reason) => {
  expect(await read(text, "ip")).toContain(reason);
});

import fc from "fast-check";
import { damaged, property, textOf } from "../property.ts";
import { byLine, cutting, expectReading, fileOf } from "./read.ts";

const FIELDS = "ip user time request method url path query protocol status bytes referer agent".split(" ");
const quoted = textOf(["a", "/", " ", "?", '\\"', "\\\\", "\\x16", "é", "]", "-"], 6);
const url = textOf(["/", "a", "?", "=", "%20", '\\"'], 6);
const line = fc
  .record({
    ip: fc.constantFrom("10.0.0.1", "2001:db8::1", "a-host-with-a-long-name.example"),
    user: fc.constantFrom("-", "ann", "ann lee"),
    request: fc.oneof({ weight: 3, arbitrary: url.map((text) => `GET ${text} HTTP/1.1`) }, quoted),
    status: fc.constantFrom("200", "404", "-"),
    bytes: fc.oneof(fc.constant("-"), fc.nat().map(String), fc.nat(999).map(String)),
    rest: fc.option(fc.tuple(quoted, quoted, fc.constantFrom("", "", ' "-" 0.003'))),
  })
  .map(({ ip, user, request, status, bytes, rest }) => {
    const common = `${ip} - ${user} [01/Mar/2024:10:00:00 +0000] "${request}" ${status} ${bytes}`;
    return rest ? `${common} "${rest[0]}" "${rest[1]}"${rest[2]}` : common;
  });

function parse(rest: string): Record<string, string> | "bad" {
  const fields: Record<string, string> = {};
  /** Takes a value, and says whether the text that ends it was there. */
  const take = (name: string, ending: string) => {
    let at = 0;
    while (at < rest.length && !rest.startsWith(ending, at)) at += ending[0] === '"' && rest[at] === "\\" ? 2 : 1;
    const isEnded = at < rest.length;
    fields[name] = rest.slice(0, at);
    rest = rest.slice(at + ending.length);
    return isEnded;
  };
  const isWhole =
    take("ip", " ") &&
    take("", " ") &&
    take("user", " [") &&
    take("time", '] "') &&
    take("request", '" ') &&
    take("status", " ");
  if (take("bytes", " ") && take("", '"') && take("referer", '" "')) take("agent", '"');
  if (!isWhole || ![fields.status, fields.bytes].every((text) => /^(\d+|-)$/.test(text))) return "bad";
  for (const name of ["status", "bytes"]) if (fields[name] === "-") fields[name] = "";
  const [, method, target = "", protocol] = /^([^ ]+) ([^ ]+) ([^ ]+)$/.exec(fields.request) ?? [];
  const [path, ...query] = target.split("?");
  return { ...fields, method, url: target, protocol, path, query: query.join("?") };
}

const log = fileOf(damaged(line, [" ", '"', "\\", "[", "]", "x", "-", "\n", "7"]));

property("scanner access", 400, fc.tuple(log, fc.shuffledSubarray(FIELDS), cutting), ([text, wanted, cuts]) => {
  const expected = byLine(text, (record) => {
    if (!record.trim()) return undefined;
    const fields = parse(record);
    return fields === "bad" ? fields : wanted.map((name) => fields[name] ?? "");
  });
  return expectReading(text, { format: "access" }, wanted, cuts, expected);
});

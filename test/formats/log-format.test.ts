import fc from "fast-check";
import { expect, test } from "vitest";
import { damaged, property } from "../property.ts";
import { byLine, cutting, expectReading, fileOf, readLine } from "./read.ts";

const STAMP = "01/Mar/2024:10:00:00 +0000";
const list = (item: string) => `(?:${item}|-)(?:(?:, | : )(?:${item}|-))*(?! : (?:${item}|-))`;
const NUMBER = String.raw`\d+(?:\.\d+)?`;

/** For each variable: how the format has it, some values, and a regular expression for all of them. */
const VARIABLES = {
  remote_addr: ["$remote_addr", ["10.0.0.1", "::1", "-"], String.raw`(?<remote_addr>[\w.:%/@*+=[\]-]+)`],
  status: ["$status", ["200", "0", "-"], String.raw`(?:-|(?<status>\d{3}|0))`],
  request_length: ["in=$request_length", ["7", "12345678901234567", "-"], String.raw`in=(?:-|(?<request_length>\d+))`],
  request_time: ["request_time=$request_time", ["0.004", "12.5", "3"], `request_time=(?:-|(?<request_time>${NUMBER}))`],
  upstream_header_time: [
    "[$upstream_header_time]",
    ["0.004", "-", "0.004, -", "- : 1.5, 0.025"],
    String.raw`\[(?:-|(?<upstream_header_time>${list(NUMBER)}))\]`,
  ],
  upstream_status: [
    "$upstream_status",
    ["200", "-", "502, 200", "- : 200", "404 : 502, 200"],
    `(?:-(?! : )|(?<upstream_status>${list(String.raw`\d{3}|0`)}))`,
  ],
} as const;
type Name = keyof typeof VARIABLES;

const logs = fc.shuffledSubarray(Object.keys(VARIABLES) as Name[], { minLength: 1 }).chain((names) => {
  const values = names.map((name) =>
    fc.constantFrom<string>(...VARIABLES[name][1]).map((value) => VARIABLES[name][0].replace(/\$\w+/, value)),
  );
  const line = fc.tuple(fc.constantFrom(" ", " ", "   "), ...values).map(([gap, ...parts]) => parts.join(gap));
  return fc.tuple(fc.constant(names), fc.subarray(names), fileOf(damaged(line, ["x", "-", "7", ".", ","])), cutting);
});

property("a --log-format checks each value", 200, logs, ([names, wanted, text, cuts]) => {
  const logFormat = `${names.map((name) => VARIABLES[name][0]).join(" ")} .`;
  const model = new RegExp(`^ *${names.map((name) => VARIABLES[name][2]).join(" +")} +\\.(?: |$)`);
  // Some values may be empty, and the model leaves those out.
  const ended = text.replace(/[^\r\n]+/g, (line) => (/^ | $|\[\]|[^ ]  [^ ]| {4}/.test(line) ? "" : `${line} .`));
  const expected = byLine(ended, (line) => {
    const fields = model.exec(line)?.groups;
    return fields ? wanted.map((name) => fields[name] ?? "") : line ? "bad" : undefined;
  });
  return expectReading(ended, { format: "access", logFormat }, wanted, cuts, expected);
});

const read = (logFormat: string, line: string, fields: string[]) =>
  readLine(line, { format: "access", logFormat }, fields);

test.each<[string, string, Record<string, string>]>([
  [String.raw`$remote_addr\t$status\t$http_user_agent`, "::1\t200\ta b", { ip: "::1", status: "200", agent: "a b" }],
  ["$status $host $x", "200   a.example  b c", { host: "a.example", x: "b c" }],
  ["$status $https $host", "200  a.example", { https: "", host: "a.example" }],
  [String.raw`$remote_user\t$status`, "ann lee\t200", { user: "ann lee" }],
  ["$status $remote_user", "200 ann lee", { user: "ann lee" }],
  ["$a|$b|$c", "1||3", { a: "1", b: "", c: "3" }],
  ["$http_user_agent rt=$request_time", "a b rt=0.5", { agent: "a b", request_time: "0.5" }],
  ["$time_local $status", `${STAMP} 200`, { time: STAMP, status: "200" }],
  ["$remote_addr:$remote_port $status", "2001:db8::1:443 200", { ip: "2001:db8::1", remote_port: "443" }],
  [
    "$upstream_addr $upstream_status $upstream_response_time",
    "10.0.0.1:80, unix:/s : 10.0.0.2:80 502, 504 : 200 0.004, 0.025 : 0.001",
    { upstream_addr: "10.0.0.1:80, unix:/s : 10.0.0.2:80", upstream_response_time: "0.004, 0.025 : 0.001" },
  ],
  ['"$upstream_status" $status', '"502, 200" 200', { upstream_status: "502, 200" }],
  ['{"t":"$upstream_connect_time","s":$status}', '{"t":"","s":200}', { upstream_connect_time: "", status: "200" }],
  ["$http_x_forwarded_for $status", "::1, ::2,::3 200", { http_x_forwarded_for: "::1, ::2,::3", status: "200" }],
  ['$status "$http_referer" "$http_user_agent"', "200", { referer: "", agent: "" }],
  ['$status "$http_referer" "$http_user_agent"', '200 "-" "cut of', { referer: "-", agent: "cut of" }],
  [
    String.raw`%v:%p %h %l %u %t \"%r\" %>s %O \"%{Referer}i\" \"%{User-Agent}i\" %D`,
    `a.example:80 ::1 - ann [${STAMP}] "GET /a?b HTTP/1.1" 200 10 "-" "demo/1" 1234`,
    { host: "a.example", ip: "::1", user: "ann", time: STAMP, path: "/a", agent: "demo/1", request_time_us: "1234" },
  ],
  ["%m %U%q %400,501{X-Id}o 100%%", "GET /a?b - 100%", { path: "/a", query: "b", sent_http_x_id: "-" }],
  ["%U %q %s", "/a ?b 200", { query: "b" }],
  ["%{%F %T}t.%{msec_frac}t %{%z}t %b", "2024-03-01 10:00:00.123 +0100 -", { time: "2024-03-01 10:00:00.123 +0100" }],
])("%s reads %s", async (format, line, fields) => {
  expect(await read(format, line, Object.keys(fields))).toEqual(Object.values(fields));
});

test.each([
  ['$status "$http_user_agent" rt=$request_time', '200 "x" 0.25', `expected '" rt=' after http_user_agent`],
  ['$status "$http_user_agent" $request_time', '200 "x"', "after http_user_agent"],
  ["$status $request_time $host", "200 192.0.2.1 a.example", "after request_time"],
  ["$status $body_bytes_sent", "10 200", "expected status (three digits)"],
  ["$status $host", "200 0.025 a.example", "expected the end of the line after host"],
  ['$status [$time_local] "$http_referer"', `200 [${STAMP}`, "after time_local"],
  ["<$status>", "200>", "expected '<' at byte 1"],
])("%s refuses %s", async (format, line, reason) => {
  expect(await read(format, line, ["status"])).toContain(reason);
});

test.each([
  ["%h %Z", "%Z, which is no directive"],
  ["%h %i", "%i, which is no directive"],
  ["text", "no $variable or %directive"],
  ["$host$uri", "nothing after $host"],
])("the format %s is wrong usage", async (format, message) => {
  await expect(read(format, "x", [])).rejects.toThrow(message);
});

// The logs of ALB, S3 and HAProxy: lines are written from values, and must give those values back.
import fc from "fast-check";
import { describe, expect } from "vitest";
import type { FormatName } from "../../src/formats/registry.ts";
import { damaged, property, textOf } from "../property.ts";
import { cutting, readCut } from "./read.ts";

/** A line, and the fields that it must give. */
type Written = [line: string, fields: Record<string, string>];

const word = textOf(["a", "é", "/", "-", "=", "7"], 3).map((text) => `w${text}`);
const name = textOf(["a", "-", "_", "."], 3).map((text) => `n${text}`);
const prose = textOf(["a", " ", "é", "(", "-", "; "], 5);
const number = fc.nat().map(String);
const orDash = (value: fc.Arbitrary<string>) => fc.oneof(value, fc.constant("-"));
const undashed = (text: string) => (text === "-" ? "" : text);
const ip = fc.oneof(fc.ipV4(), fc.ipV6());
const origin = fc.constantFrom("", "https://example.com:443", "http://[2001:db8::1]");
const common = {
  ip,
  port: number,
  origin,
  path: word.map((text) => `/${text}`),
  query: fc.oneof(word, fc.constant("")),
  agent: prose,
  status: fc.integer({ min: 100, max: 599 }).map(String),
  bytes: number,
  word,
  name,
};
const requestOf = (v: { origin: string; path: string; query: string }) =>
  `GET ${v.origin}${v.path}${v.query && `?${v.query}`} HTTP/1.1`;
const usual = ({ ip, path, query, status, bytes }: Record<"ip" | "path" | "query" | "status" | "bytes", string>) => ({
  ip,
  path,
  query,
  status,
  bytes,
});

const alb = fc.record({ ...common, second: orDash(number), kept: fc.nat(22) }).map((v): Written => {
  const later = `arn "t" "${v.word}" "-" 0 2024-03-01T10:00:00Z "f" "-" "-" "-" "-" "-" "-" ${v.name} "-" "-" "-" 1 "x"`;
  const rest = later.split(" ").slice(0, v.kept);
  const start = `h2 2024-03-01T10:00:00.186641Z app/a/1 ${v.ip}:${v.port} - -1 0.048 0.000 ${v.status} ${v.second}`;
  return [
    [`${start} 3 ${v.bytes} "${requestOf(v)}" "${v.agent}" - -`, ...rest].join(" "),
    {
      ...usual(v),
      agent: v.agent,
      client_port: v.port,
      target_status_code: undashed(v.second),
      domain_name: rest.includes(`"${v.word}"`) ? v.word : "",
      conn_trace_id: rest.includes(v.name) ? v.name : "",
    },
  ];
});

const s3Agent = fc.oneof(prose, textOf(["a", " b", '"'], 5));
const s3 = fc
  .record({ ...common, agent: s3Agent, size: orDash(number), isBare: fc.boolean(), kept: fc.nat(11) })
  .map((v): Written => {
    const rest = `h= SigV4 c Auth ${v.name} TLSv1.3 - - - later later`.split(" ").slice(0, v.kept);
    const start = `0a b [01/Mar/2024:10:00:00 +0000] ${v.ip} - 3E REST.GET.OBJECT ${v.word} "${requestOf(v)}" ${v.status} -`;
    return [
      [`${start} ${v.bytes} ${v.size} 7 - ${v.isBare ? "-" : '"-"'} "${v.agent}" v1`, ...rest].join(" "),
      {
        ...usual(v),
        agent: v.agent,
        key: v.word,
        object_size: undashed(v.size),
        version_id: "v1",
        host: rest[4] ?? "",
      },
    ];
  });

const prefix = fc.constantFrom("", "haproxy[7]: ", "Mar  1 10:00:00 box haproxy[7]: ", "<134>1 - box haproxy 7 - - ");
const haproxy = fc.record({ ...common, prefix, isTcp: fc.boolean(), captures: fc.nat(2) }).map((v): Written => {
  const start = `${v.prefix}${v.ip}:${v.port} [01/Mar/2024:10:00:00.655] web~ ${v.name}/one`;
  const headers = [`{${v.agent}} `, "{x|} "].slice(0, v.captures).join("");
  const line = v.isTcp
    ? `${start} 0/-1/${v.port} ${v.bytes} cD 1/1/1/1/0 0/0`
    : `${start} 1/0/-1/2/3 ${v.status} ${v.bytes} - ${v.word} ---- 1/1/1/1/0 0/0 ${headers}"${requestOf(v)}"`;
  return [
    line,
    {
      ...usual(v.isTcp ? { ...v, path: "", query: "", status: "" } : v),
      backend_name: v.name,
      Tc: "-1",
      Tt: v.isTcp ? v.port : "",
      captured_request_headers: v.isTcp || v.captures === 0 ? "" : v.agent,
      pid: v.prefix.includes("[7]") ? "7" : "",
    },
  ];
});

const WHOLE = { splitBytes: 2 ** 30, readBytes: 2 ** 30 };

describe.each(Object.entries({ alb, s3, haproxy }))("%s", (format, written) => {
  const spec = { format: format as FormatName };
  const line = written.chain(([text, fields]) =>
    damaged(fc.constant(text), [" ", '"', "\\", "-", "/", "]", "{"]).map((found) => ({
      found,
      isWhole: found === text,
      fields,
    })),
  );
  const input = fc.tuple(fc.array(line, { minLength: 1, maxLength: 12 }), cutting, fc.nat());

  property(`scanner ${format}`, 25, input, async ([lines, cut, pick]) => {
    const wanted = Object.keys(lines[0].fields);
    const text = lines.map(({ found }) => `${found}\n`).join("");
    const { records, bad } = await readCut(text, spec, ["_record", ...wanted], cut);
    const byText = new Map(records.map(([record, ...cells]) => [record, cells]));
    for (const { found, isWhole, fields } of lines)
      if (isWhole) expect(byText.get(found)).toEqual(Object.values(fields));
    // Of a damaged line, nothing may slide into a number's place.
    for (const [record, ...cells] of records) {
      expect(cells.filter((cell) => !record.includes(cell))).toEqual([]);
      for (const field of ["status", "bytes"]) expect(cells[wanted.indexOf(field)]).toMatch(/^[\d.+-]*$/);
    }
    // Neither a line's verdict nor a field depends on the splits, or on the other fields that are wanted.
    const index = pick % wanted.length;
    const alone = await readCut(text, spec, [wanted[index]], WHOLE);
    expect([alone.records.flat(), alone.bad]).toEqual([records.map((cells) => cells[index + 1]), bad]);
  });
});

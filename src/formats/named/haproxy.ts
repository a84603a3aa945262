// HAProxy's HTTP, TCP and error logs, with or without what syslog puts before a line.
import { REQUEST_PARTS } from "../access/scanner.ts";
import { DIGITS, runOf, stamp } from "../access/shapes.ts";
import { type Layout, NO_RECORD, type Sample } from "../layout.ts";
import {
  all,
  any,
  ANYTHING,
  before,
  captured,
  END,
  labelled,
  not,
  optional,
  picture,
  repeated,
  run,
} from "../pattern.ts";
import type { Template, TemplateStep } from "../template.ts";
import { endpointParts, fullUrlParts, namesIn, type Shapes, signed, stepsOf } from "./values.ts";

const START = "$client [$time] ";
const ROUTE = "$frontend_name $backend_name/$server_name ";
const COUNTS = "$termination_state $actconn/$feconn/$beconn/$srv_conn/$retries $srv_queue/$backend_queue ";
const HTTP = `$TR/$Tw/$Tc/$Tr/$Ta $status_code $bytes_read $captured_request_cookie $captured_response_cookie ${COUNTS}`;
const TCP = `$Tw/$Tc/$Tt $bytes_read ${COUNTS}`;

function templates(cut: ReadonlySet<string>): Template[] {
  const shapes: Shapes = [
    [/^time$/, stamp("99/Aaa/9999:99:99:99.999")],
    [/^(T.|status_code|bytes_read|...?conn|srv_conn|retries|.*_queue)$/, signed],
    [/^termination_state$/, runOf("letters or dashes", /[A-Za-z-]/)],
  ];
  const word = all(run(/[^ ]/, 0), " ");
  const connection = all(run(/[^ ]/), picture(" [99/Aaa/9999:"));
  const name = run(/[\w./-]/);
  const tag = all(
    before(name, "[", DIGITS, "]: "),
    captured("process_name", name),
    "[",
    captured("pid", DIGITS),
    "]: ",
  );
  const usualPrefix = { run: run(/[^\]]/), text: "]: " };
  const otherPrefix = repeated(not(connection), word);
  const anyPrefix = any(all(usualPrefix.run, usualPrefix.text), otherPrefix);
  const findTag = before(repeated(not(tag), not(connection), word), tag);
  const prefix: TemplateStep =
    cut.has("pid") || cut.has("process_name")
      ? { general: all(optional(findTag), anyPrefix) }
      : { plain: usualPrefix, general: otherPrefix };
  const headers = (field: string) => optional(before("{"), "{", captured(field, run(/[^}]/, 0)), any("} ", "}", END));
  const beforeRequest: TemplateStep = {
    plain: { text: '"' },
    general: all(
      headers("captured_request_headers"),
      headers("captured_response_headers"),
      labelled(`'"' before http_request`, any('"', END)),
    ),
  };
  // A long line is cut short, and loses its closing quote.
  const request = { plain: { name: "http_request", run: run(/[^"]/, 0), text: '"', mayEnd: true } };
  const start = [prefix, ...stepsOf(START, shapes)];
  const route = stepsOf(ROUTE, shapes);
  const failure = all(
    captured("frontend_name", run(/[^ /]/)),
    "/",
    captured("bind_name", repeated(not(": "), run(/[^ ]/, 1, 1))),
    ": ",
    captured("message", run(ANYTHING, 0)),
  );
  const signs = any(
    all("haproxy", any("[", ": ")),
    all(any("[NOTICE]", "[WARNING]", "[ALERT]", "Proxy ", "Server "), run(ANYTHING, 0)),
  );
  const notice = all(not(otherPrefix, connection), repeated(not(signs), word), captured(NO_RECORD, signs));
  return [
    [...start, ...route, ...stepsOf(HTTP, shapes), beforeRequest, request],
    [...start, ...route, ...stepsOf(TCP, shapes, "backend_queue")],
    [...start, { general: failure }],
    [{ general: notice }],
  ];
}

export const HAPROXY: Layout = {
  title: "the HAProxy log",
  misfit: "not a line of HAProxy's HTTP or TCP log",
  fields: /* @__PURE__ */ namesIn(
    `$process_name $pid ${START}${ROUTE}${HTTP}$captured_request_headers $captured_response_headers $http_request $Tt $bind_name $message`,
  ),
  templates,
  aliases: {
    request_date: "time",
    accept_date: "time",
    status: "status_code",
    bytes: "bytes_read",
    request: "http_request",
  },
  derivations: [
    endpointParts("client", "client_ip", "client_port"),
    endpointParts("client", "ip"),
    REQUEST_PARTS,
    fullUrlParts(),
  ],
  leftOut: "left out {HAProxy notice}, which --format syslog would read",
};

export const SAMPLES: Sample[] = [
  {
    text: [
      "Mar  1 10:00:00 box haproxy[7]: Proxy web started.",
      'Mar  1 10:00:01 box haproxy[7]: 192.0.2.1:2817 [01/Mar/2024:10:00:00.655] web~ app/one 10/0/30/69/109 200 2750 - - ---- 1/2/3/4/0 0/5 {a.example|Demo/1 (X11)} {} "GET https://a.example/a?x=1 HTTP/2.0"',
      "Mar  1 10:00:02 box haproxy[7]: 192.0.2.2:2818 [01/Mar/2024:10:00:01.000] web/https: SSL handshake failure",
    ],
    records: [
      {
        pid: "7",
        ip: "192.0.2.1",
        time: "01/Mar/2024:10:00:00.655",
        frontend_name: "web~",
        server_name: "one",
        Ta: "109",
        status: "200",
        bytes: "2750",
        backend_queue: "5",
        captured_request_headers: "a.example|Demo/1 (X11)",
        path: "/a",
        message: "",
      },
      { ip: "192.0.2.2", frontend_name: "web", bind_name: "https", status: "", message: "SSL handshake failure" },
    ],
  },
  {
    text: '2001:db8::1:2817 [01/Mar/2024:10:00:00.655] web web/<NOSRV> -1/-1/-1/-1/+8 -1 +0 - - CR-- 1/1/0/0/+1 0/0 "<BADREQ>"',
    records: [{ ip: "2001:db8::1", server_name: "<NOSRV>", Tr: "-1", termination_state: "CR--", request: "<BADREQ>" }],
  },
  {
    text: "<134>1 2024-03-01T10:00:05Z box haproxy 7 - - 192.0.2.1:2817 [01/Mar/2024:10:00:00.655] db pool/two 0/1/5007 212 -- 0/0/0/0/3 0/0",
    records: [
      { client_port: "2817", backend_name: "pool", Tc: "1", Tt: "5007", bytes: "212", retries: "3", status: "" },
    ],
  },
];

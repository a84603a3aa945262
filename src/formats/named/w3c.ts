// The W3C's extended log format, as IIS, CloudFront and others write it.
import { BLANKS } from "../../kernels/exports.ts";
import type { Dialect } from "../directed.ts";
import type { Sample } from "../layout.ts";

/** The standard has times in UTC. Microsoft's logs say where theirs are local. */
export const W3C: Dialect = {
  naming: "#Fields",
  initial: { names: [], separator: BLANKS, blanks: ["-"] },
  aliases: {
    ip: ["c-ip"],
    user: ["cs-username"],
    method: ["cs-method"],
    // CloudFront's cs(Host) is its own domain, and x-host-header the one that was asked for.
    host: ["x-host-header", "cs-host", "cs(Host)"],
    url: ["cs-uri"],
    path: ["cs-uri-stem"],
    query: ["cs-uri-query"],
    protocol: ["cs-version", "cs-protocol-version"],
    status: ["sc-status"],
    bytes: ["sc-bytes"],
    referer: ["cs(Referer)", "cs(Referrer)"],
    agent: ["cs(User-Agent)"],
  },
  changes(line, before) {
    const [, directive = "", value = ""] = /^#([^:]*):(.*)/s.exec(line) ?? [];
    const words: string[] = value.match(/[^ \t]+/g) ?? [];
    if (/^time format$/i.test(directive)) return { isLocal: /^local$/i.test(value.trim()) };
    if (/^date$/i.test(directive)) return { day: words[0] };
    if (!/^fields$/i.test(directive)) return {};
    const find = (...names: string[]) => names.find((name) => words.includes(name));
    const time = find("time", "time-local", "datetime", "date-time");
    const date = time === "time" ? find("date") : time === "time-local" ? find("date-local") : undefined;
    const isLocal = time === "time-local" || (before.time !== "time-local" && before.isLocal);
    // The day is forgotten where the lines don't need it, so that all sections of a usual file have one state.
    return {
      names: words,
      time,
      date,
      isLocal,
      day: date === undefined && time?.startsWith("time") ? before.day : undefined,
    };
  },
};

export const SAMPLES: Sample[] = [
  {
    text: [
      "#Software: Demo Information Services 10.0",
      "#Date: 2024-03-01 10:00:00",
      "#Fields: date time cs-method cs-uri-stem cs-uri-query c-ip cs(User-Agent) sc-status",
      "2024-03-01 10:00:00 GET /a - 192.0.2.1 Demo/1+(X11) 200",
      "#Date: 2024-03-01 11:00:00",
      "#Fields: date time sc-status cs-uri-stem",
      "2024-03-01 11:00:00 404 /b ",
    ],
    records: [
      {
        time: "2024-03-01T10:00:00Z",
        "cs-uri-query": "",
        "cs(User-Agent)": "Demo/1+(X11)",
        status: "200",
        ip: "192.0.2.1",
      },
      { time: "2024-03-01T11:00:00Z", "cs-uri-stem": "/b", agent: "", "sc-status": "404", status: "404", path: "/b" },
    ],
  },
  {
    text: "#Version: 1.0\n#Fields: date time x-edge-location sc-bytes cs(User-Agent)\n2024-03-01\t10:00:00\tDEMO1-C1\t-\tA b",
    records: [{ date: "2024-03-01", time: "2024-03-01T10:00:00Z", "sc-bytes": "", "cs(user-agent)": "A b" }],
  },
  {
    text: '#Fields:  date-local time-local  cs(User-Agent) sc-status\n2024-03-01 10:00:00.250  "a ""b"" c"  200',
    records: [{ time: "2024-03-01T10:00:00.250", "cs(User-Agent)": 'a "b" c', "sc-status": "200" }],
  },
  {
    text: "#Date: 2024-03-01 10:00:00\n#Fields: time c-ip sc-status\n10:00:01 192.0.2.1 331",
    records: [{ time: "2024-03-01T10:00:01Z", "c-ip": "192.0.2.1" }],
  },
];

// The tab-separated logs of Zeek, which was called Bro.
import type { Dialect } from "../directed.ts";
import type { Sample } from "../layout.ts";

const TAB = 9;

export const ZEEK: Dialect = {
  naming: "#fields",
  initial: { names: [], separator: TAB, blanks: ["-", "(empty)"] },
  aliases: { ip: ["id.orig_h"], url: ["uri"], status: ["status_code"], referer: ["referrer"], agent: ["user_agent"] },
  changes(written, { separator, blanks: [unset, empty] }) {
    const line = written.trimEnd();
    const [, code, character] = /^#separator (?:\\x([0-7][\da-f])|([!-~]))$/i.exec(line) ?? [];
    if (code ?? character) return { separator: (code ? parseInt(code, 16) : character.charCodeAt(0)) || TAB };
    const [directive, ...values] = line.split(String.fromCharCode(separator));
    if (directive === "#fields") return { names: values, time: ["time", "ts"].find((name) => values.includes(name)) };
    if (directive === "#unset_field") return { blanks: [values[0] ?? "", empty] };
    return directive === "#empty_field" ? { blanks: [unset, values[0] ?? ""] } : {};
  },
};

export const SAMPLES: Sample[] = [
  {
    text: [
      "#separator \\x09",
      "#empty_field\t(empty)",
      "#unset_field\t-",
      "#fields\tts\tid.orig_h\tservice\tnote\ttunnel_parents",
      "#types\ttime\taddr\tstring\tstring\tset[string]",
      '1709287200.123456\t192.0.2.1\t-\t"a sampled note\t(empty)',
      "#close\t2024-03-01-11-00-00",
    ],
    records: [
      {
        time: "1709287200.123456",
        "id.orig_h": "192.0.2.1",
        ip: "192.0.2.1",
        service: "",
        note: '"a sampled note',
        tunnel_parents: "",
      },
    ],
  },
  {
    text: "#separator \\x7c\n#unset_field|none\n#fields|ts|query|rcode\n1709287200.5|demo.example|none",
    records: [{ ts: "1709287200.5", query: "demo.example", rcode: "" }],
  },
];

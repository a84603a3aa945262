// Reads the format strings of Apache's mod_log_config. A directive gets the name of nginx's variable for the same thing.
import { UsageError } from "../../core/errors.ts";
import { all, optional, run } from "../pattern.ts";
import * as shapes from "./shapes.ts";
import type { LogFormat, Variable } from "./variables.ts";

/** Statuses that limit a directive, and `<` or `>`, may stand on either side of the argument. */
const DIRECTIVE = /%(?:%|([!\d,<>]*)(?:\{([^}]*)\})?([!\d,<>]*)(\^..|[^]|$))/g;

const NAMES: Record<string, string> = {
  a: "remote_addr",
  "{c}a": "peer_addr",
  A: "server_addr",
  b: "body_bytes_sent",
  B: "body_bytes_sent",
  f: "request_filename",
  h: "remote_addr",
  "{c}h": "peer_addr",
  H: "server_protocol",
  I: "request_length",
  l: "remote_logname",
  L: "log_id",
  "{c}L": "connection_log_id",
  m: "request_method",
  O: "bytes_sent",
  p: "server_port",
  "{canonical}p": "server_port",
  "{local}p": "server_port",
  "{remote}p": "remote_port",
  "{hextid}P": "tid",
  q: "query_string",
  r: "request",
  R: "handler",
  s: "status",
  T: "request_time",
  "{s}T": "request_time",
  u: "remote_user",
  U: "uri",
  v: "server_name",
  V: "host",
  X: "connection_status",
};

/** The whole numbers that nginx has no variable for. */
const COUNTS: Record<string, string> = {
  D: "request_time_us",
  "{us}T": "request_time_us",
  "{ms}T": "request_time_ms",
  k: "keepalive_requests",
  P: "pid",
  "{pid}P": "pid",
  "{tid}P": "tid",
  S: "bytes_transferred",
  "^FB": "first_byte_time_us",
};

/** For the directives whose argument is a name. `x` is mod_ssl's. */
const PREFIXES: Record<string, string> = {
  i: "http_",
  o: "sent_http_",
  C: "cookie_",
  e: "env_",
  n: "note_",
  x: "",
  "^ti": "trailer_",
  "^to": "sent_trailer_",
};

/** strftime's conversions that stand for several others. */
const COMPOUND_TIMES: Record<string, string> = {
  "%T": "%H:%M:%S",
  "%X": "%H:%M:%S",
  "%R": "%H:%M",
  "%r": "%I:%M:%S %p",
  "%F": "%Y-%m-%d",
  "%D": "%m/%d/%y",
  "%x": "%m/%d/%y",
  "%c": "%a %b %e %H:%M:%S %Y",
};

function timeShape(layout: string): shapes.ShapeBefore {
  const pieces = layout.replace(/%./g, (conversion) => COMPOUND_TIMES[conversion] ?? conversion).match(/%.|[^%]+/g)!;
  const parts = pieces.map((piece) => {
    if (piece[0] !== "%" || piece === "%%") return piece.replace("%%", "%");
    if (piece === "%z") return all(run(/[+-]/, 1, 1), shapes.DIGITS);
    if (piece === "%Z") return run(/[\w+-]/);
    if (/[aAbBhpP]/.test(piece)) return run(/[A-Za-z]/);
    // Numbers may touch, as in %Y%m%d, and then the first takes all the digits.
    return all(optional(/[ekl]/.test(piece) ? " " : ""), run(/\d/, 0));
  });
  return () => ({ noun: `a time stamp like ${layout}`, general: all(...parts) });
}

/** `%{sec}t` and its like are plain numbers, as strftime's `%s` is. */
function timeLayout(argument: string): string {
  return argument.replace(/^(begin|end):?/, "").replace(/^[mu]?sec(_frac)?$/, "%s");
}

function variableOf(directive: string, modifiers: string, argument: string | undefined, letter: string): Variable {
  const key = argument === undefined ? letter : `{${argument}}${letter}`;
  if (key === "s" && modifiers.includes("<")) return { name: "original_status", text: "" };
  if (Object.hasOwn(NAMES, key)) return { name: NAMES[key], text: "", prefix: key === "q" ? "?" : undefined };
  if (Object.hasOwn(COUNTS, key)) return { name: COUNTS[key], text: "", shape: shapes.count };
  if (argument && Object.hasOwn(PREFIXES, letter))
    return { name: PREFIXES[letter] + argument.toLowerCase().replace(/\W/g, "_"), text: "" };
  throw new UsageError(`--log-format has ${directive}, which is no directive of Apache's LogFormat`);
}

export function parseApacheFormat(format: string): LogFormat {
  const opening: Variable = { name: "", text: "" };
  const variables = [opening];
  const addText = (text: string) => (variables.at(-1)!.text += text);
  /** The layout of the last variable, if that is a time with one. */
  let layout = "";
  let at = 0;
  for (const { 0: directive, 1: front, 2: argument, 3: back, 4: letter, index } of format.matchAll(DIRECTIVE)) {
    addText(format.slice(at, index));
    at = index + directive.length;
    const last = variables.at(-1)!;
    const ownLayout = letter === "t" ? timeLayout(argument ?? "") : "";
    if (directive === "%%") addText("%");
    else if (ownLayout && layout && /^[.,:T]?$|^ $/.test(last.text) && !(last.text === " " && ownLayout === "%s")) {
      // A stamp with a fraction takes several directives: %{%F %T}t.%{msec_frac}t %{%z}t.
      layout += last.text + ownLayout;
      Object.assign(last, { text: "", shape: timeShape(layout) });
      continue;
    } else if (ownLayout) variables.push({ name: "time", text: "", shape: timeShape(ownLayout) });
    else if (letter === "t") {
      addText("[");
      variables.push({ name: "time_local", text: "]" });
    } else if (letter === "q" && last.name === "uri" && !last.text) last.name = "request_uri";
    else variables.push(variableOf(directive, front + back, argument, letter));
    layout = ownLayout;
  }
  addText(format.slice(at));
  return { opening: opening.text, variables: variables.slice(1) };
}

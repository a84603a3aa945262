// The variables of nginx's log_format: their shapes, and the usual names of their fields.
import * as shapes from "./shapes.ts";

/** A value of a log format, and the fixed text after it. */
export interface Variable {
  name: string;
  text: string;
  /** For a value whose name does not give its shape. */
  shape?: shapes.ShapeBefore;
  /** Text that may stand before the value, and is no part of it. */
  prefix?: string;
}

export interface LogFormat {
  /** The text before the first value. */
  opening: string;
  variables: Variable[];
}

export const USUAL_NAMES = new Map([
  ["remote_addr", "ip"],
  ["remote_user", "user"],
  ["time_local", "time"],
  ["time_iso8601", "time"],
  ["msec", "time"],
  ["request_method", "method"],
  ["request_uri", "url"],
  ["uri", "path"],
  ["args", "query"],
  ["query_string", "query"],
  ["server_protocol", "protocol"],
  ["body_bytes_sent", "bytes"],
  ["bytes_sent", "bytes"],
  ["http_referer", "referer"],
  ["http_user_agent", "agent"],
  ["server_name", "host"],
  ["http_host", "host"],
]);

/** nginx puts a comma between the servers that it tried, and a colon between groups of servers. */
const UPSTREAMS = [", ", " : "];
const seconds = shapes.decimal("9.999");

/** The server writes these itself, so they have their shapes in quotes too. The first entry that matches counts. */
const CHECKED: [RegExp, shapes.ShapeBefore][] = [
  [/^(ip|(remote|realip_remote|server|peer)_addr)$/, shapes.address],
  [/^time_local$/, shapes.localTime],
  [/^time_iso8601$/, shapes.isoTime],
  [/^msec$/, shapes.decimal("9999999999.999")],
  [/^(original_)?status$/, shapes.status],
  [/^(bytes|(body_)?bytes_(sent|received)|request_length|connection_requests|(remote|server)_port)$/, shapes.count],
  [/^((request|connection|session)_time|gzip_ratio)$/, seconds],
  [/^upstream_status$/, shapes.listOf(shapes.status, UPSTREAMS)],
  [/^upstream_(connect|header|response|queue|session|first_byte)_time$/, shapes.listOf(seconds, UPSTREAMS)],
  [/^upstream_(bytes_(sent|received)|response_length)$/, shapes.listOf(shapes.count, UPSTREAMS)],
  [/^upstream_addr$/, shapes.listOf(shapes.listItem, UPSTREAMS)],
];

/** A client can put any text in these, or they may be empty. Outside quotes their shapes show where they end. */
const BARE: [RegExp, shapes.ShapeBefore][] = [
  [/^(remote_)?user$/, shapes.userName],
  [/^(http|proxy_add)_x_forwarded_for$/, shapes.listOf(shapes.listItem, [", ", ","])],
  [/^(host|server_name|scheme|request_method|server_protocol|remote_logname|request_id)$/, shapes.word],
];

const otherUpstream = shapes.listOf(shapes.listItem, UPSTREAMS);

function find(table: typeof CHECKED, name: string): shapes.ShapeBefore | undefined {
  return table.find(([names]) => names.test(name))?.[1];
}

export function isQuoted({ text }: Variable): boolean {
  return text.startsWith('"');
}

export function shapeOf(variable: Variable, next?: Variable): shapes.ShapeBefore {
  const { name, text } = variable;
  const checked = variable.shape ?? find(CHECKED, name);
  if (checked === shapes.address && text === ":" && next?.name.endsWith("port")) return shapes.addressBeforePort;
  if (checked || isQuoted(variable)) return checked ?? shapes.quoted;
  return find(BARE, name) ?? (name.startsWith("upstream_") && text === " " ? otherUpstream : shapes.freeText);
}

/** nginx leaves a value that it does not have empty under `escape=json`, but it always has its own measurements. */
export function mayBeEmpty({ name, shape }: Variable): boolean {
  return !shape && (/^(upstream|gzip)_/.test(name) || !find(CHECKED, name));
}

/** Whether a lone dash is a missing value, and not text. */
export function hasMissingDash({ name, shape }: Variable): boolean {
  if (shape) return shape === shapes.count;
  return !/^time_(local|iso8601)$/.test(name) && /(^|_)(bytes|length|time|status|ratio)(_|$)/.test(name);
}

/** Reads nginx's `$name` and `${name}`. */
export function parseNginxFormat(format: string): LogFormat {
  const [opening, ...rest] = format.split(/\$(\{\w+\}|\w+)/);
  const variables: Variable[] = [];
  for (let index = 0; index < rest.length; index += 2)
    variables.push({ name: rest[index].replace(/[{}]/g, ""), text: rest[index + 1] });
  return { opening, variables };
}

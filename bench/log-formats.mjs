// The requests of an access log, and the lines of an application's, as other programs would have written them.

const MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec";
const ACCESS_LINE =
  /^(\S+) \S+ \S+ \[((\d+)\/(\w+)\/(\d+):(\S+)) \S+\] "(\S+) (\S+) \S+" (\d+) (\S+) "([^"]*)" "(.*)"$/;

function requestOf(line) {
  const [, ip, stamp, day, month, year, clock, method, path, status, size, referer, agent] = ACCESS_LINE.exec(line);
  const date = `${year}-${String(MONTHS.indexOf(month) / 3 + 1).padStart(2, "0")}-${day}`;
  const bytes = Number(size) || 0;
  // Values that the access log lacks follow from its size, so that they vary.
  return {
    ip,
    stamp,
    date,
    clock,
    method,
    path,
    status,
    bytes,
    referer,
    agent,
    port: 1024 + (bytes % 60_000),
    ms: bytes % 900,
  };
}

const fromRequest = (write, top) => ({ from: "access", top, rewrite: (line) => write(requestOf(line)) });

const APP_LINE = /^(\d{4}-\S+) (\S+) (\w+) +\[([^\]]*)\] (\S+) - (.*)$/;

/** The lines of stack traces are left out. */
const fromEvent = (write) => ({
  from: "app",
  rewrite(line) {
    const [, date, clock, level, thread, logger, text] = APP_LINE.exec(line) ?? [];
    if (!date) return "";
    const message = `level=${level.toLowerCase()} thread=${thread} msg=${JSON.stringify(text)}`;
    return write({ time: `${date}T${clock}000000Z`, clock, unit: logger.split(".")[2], message });
  },
});

export const LOG_FORMATS = {
  "alb.log": fromRequest(
    ({ date, clock, ip, port, ms, status, bytes, method, path, agent }) =>
      `https ${date}T${clock}.000000Z app/shop/0123 ${ip}:${port} 10.0.0.1:80 0.000 ${(ms / 1000).toFixed(3)} 0.000 ${status} ${status} ${ms} ${bytes} "${method} https://example.com:443${path} HTTP/1.1" "${agent}" TLS_AES_128_GCM_SHA256 TLSv1.3 arn:shop "Root=1-${port}" "example.com" "-" 0 ${date}T${clock}.000000Z "forward" "-" "-" "10.0.0.1:80" "${status}" "-" "-"`,
  ),
  "s3.log": fromRequest(
    ({ stamp, ip, port, method, path, status, bytes, ms, referer, agent }) =>
      `79a59df900b949e5 shop [${stamp} +0000] ${ip} - 3E5742${port} REST.${method}.OBJECT ${path.slice(1)} "${method} ${path} HTTP/1.1" ${status} - ${bytes} ${bytes} ${ms} ${ms} "${referer}" "${agent}" - aG9zdA== SigV4 TLS_AES_128_GCM_SHA256 AuthHeader shop.example.com TLSv1.3 - -`,
  ),
  "haproxy.log": fromRequest(
    ({ ip, port, stamp, ms, status, bytes, method, path }) =>
      `${ip}:${port} [${stamp}.000] web shop/node${port % 4} 0/0/1/${ms}/${ms + 1} ${status} ${bytes} - - ---- 9/9/1/1/0 0/0 "${method} ${path} HTTP/1.1"`,
  ),
  "w3c.log": fromRequest(
    ({ date, clock, method, path, ip, agent, status, bytes }) =>
      `${date} ${clock} ${method} ${path} ${ip} ${agent.replaceAll(" ", "+")} ${status} ${bytes}`,
    "#Version: 1.0\n#Fields: date time cs-method cs-uri-stem c-ip cs(User-Agent) sc-status sc-bytes",
  ),
  "zeek.log": fromRequest(
    ({ date, clock, ip, port, method, path, agent, status, bytes }) =>
      [`${Date.parse(`${date}T${clock}Z`) / 1000}.000000`, ip, port, method, path, agent, status, bytes].join("\t"),
    "#separator \\x09\n#fields\tts\tid.orig_h\tid.orig_p\tmethod\turi\tuser_agent\tstatus_code\tresponse_body_len",
  ),
  "syslog.log": fromEvent(
    ({ clock, unit, message }) => `Mar  1 ${clock.slice(0, 8)} box ${unit}[${message.length}]: ${message}`,
  ),
  "cri.log": fromEvent(({ time, message }) => `${time} stdout F ${message}`),
  "docker.log": fromEvent(({ time, message }) => JSON.stringify({ log: `${message}\n`, stream: "stdout", time })),
  "compose.log": fromEvent(({ unit, message }) => `${`${unit}-1`.padEnd(14)} | ${message}`),
};

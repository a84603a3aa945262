import { listOf, type Random } from "./random.ts";

const FIRST_TIME_MS = Date.UTC(2026, 2, 1);
const PATH_ROOTS = ["/api/v1/", "/static/", "/blog/", "/shop/item/", "/"];
const SYSTEMS = ["X11; Linux x86_64", "Windows NT 10.0; Win64; x64", "iPhone; CPU iPhone OS 17_4 like Mac OS X"];
const STATUSES = [...listOf(12, () => 200), 304, 304, 301, 404, 404, 403, 500, 502];
const LEVELS = [...listOf(5, () => "info"), "debug", "debug", "warn", "error"];
const NESTING = 12;

/** A clock that moves on by up to 120 ms a line. Formatting a date is slow, so each second is formatted once. */
export function clock(random: Random, formatSecond: (date: Date) => string): () => { second: string; ms: number } {
  let nowMs = FIRST_TIME_MS;
  let secondStartMs = -Infinity;
  let second = "";
  return () => {
    nowMs += random.below(120);
    if (nowMs - secondStartMs >= 1000) {
      secondStartMs = nowMs - (nowMs % 1000);
      second = formatSecond(new Date(secondStartMs));
    }
    return { second, ms: nowMs - secondStartMs };
  };
}

export function accessLines(random: Random): () => string {
  const addresses = listOf(400_000, (index) =>
    index % 20 === 7
      ? `2001:db8:${random.hex(4)}::${random.hex(4)}`
      : [10, random.below(256), random.below(256), random.below(256)].join("."),
  );
  const paths = listOf(50_000, () => [random.pick(PATH_ROOTS) + random.word(4, 11), random.word(3, 11)].join("/"));
  const agents = listOf(300, () => {
    const chrome = `Chrome/${random.between(100, 139)}.0.${random.below(7000)}.${random.below(200)}`;
    return `Mozilla/5.0 (${random.pick(SYSTEMS)}) AppleWebKit/537.36 (KHTML, like Gecko) ${chrome} Safari/537.36`;
  });
  agents.push("curl/8.5.0", String.raw`probe \"v2\"`);
  const tick = clock(random, (date) => {
    const [, day, month, year, time] = date.toUTCString().split(" ");
    return `${day}/${month}/${year}:${time} +0000`;
  });
  return () => {
    const request = `${random.chance(0.9) ? "GET" : "POST"} ${random.popular(paths)} HTTP/1.1`;
    const status = random.pick(STATUSES);
    const bytes = status === 304 ? "-" : 200 + random.below(90_000);
    const referer = random.chance(0.5) ? "-" : `https://example.com${random.popular(paths)}`;
    const client = random.popular(addresses);
    return `${client} - - [${tick().second}] "${request}" ${status} ${bytes} "${referer}" "${random.pick(agents)}"`;
  };
}

function routeNames(random: Random): string[] {
  return listOf(2000, () => `/${random.word(4, 8)}/${random.word(4, 11)}`);
}

/** From 1 to about 1,100, most of them small, with one decimal place. */
function latencyMs(random: Random): number {
  return Math.round(Math.exp(random.fraction() * 7) * 10) / 10;
}

/** `arrange` decides the order of each object's members. */
export function eventLines(random: Random, arrange = (members: string[]) => members): () => string {
  const services = listOf(40, () => random.word(5, 10));
  const routes = routeNames(random);
  const tick = clock(random, (date) => date.toISOString().slice(0, "2026-03-01T00:00:00".length));
  const object = (...members: string[]) => `{${arrange(members).join(",")}}`;
  return () => {
    const { second, ms } = tick();
    const request = object(
      random.chance(0.8) ? '"method":"GET"' : '"method":"POST"',
      `"route":"${random.popular(routes)}"`,
      `"user":${random.below(500_000)}`,
    );
    const message = random.chance(0.05)
      ? JSON.stringify(`failed: "${random.word(8)}"\n\tat ${random.word(12)}`)
      : '"request completed"';
    return object(
      `"time":"${second}.${String(ms).padStart(3, "0")}Z"`,
      `"level":"${random.pick(LEVELS)}"`,
      `"service":"${random.popular(services)}"`,
      `"trace":"${random.hex(16)}"`,
      `"req":${request}`,
      `"ms":${latencyMs(random)}`,
      `"msg":${message}`,
    );
  };
}

/** `route` and `ms` lie under `in.in.….in`, with other members beside the way down. */
export function deepJsonLines(random: Random): () => string {
  const routes = routeNames(random);
  const tags = listOf(500, () => JSON.stringify(listOf(random.below(3), () => random.word(3, 8))));
  return () => {
    let json = `{"route":"${random.popular(routes)}","ms":${latencyMs(random)}}`;
    for (let depth = 1; depth < NESTING; depth++) {
      json = `{"id":${random.below(1000)},"in":${json},"tags":${random.pick(tags)}}`;
    }
    return json;
  };
}

// What the first line of a record of an application's log begins with.
import { all, any, before, not, optional, type Pattern, type Picture, picture, ranges, run, upTo } from "../pattern.ts";

export interface LineStarts {
  /** A stamp up to its seconds. */
  stamp: Pattern;
  /** What may stand before a stamp. */
  lead: Pattern;
  /** The commonest stamp. */
  usual: Picture;
  opener: Pattern;
}

const UVICORN_WIDTH = 10;

const oneOf = (words: string) => any(...words.split(" "));
const pictures = (...samples: string[]) => any(...samples.map(picture));

/** The kernel's `mayHaveClock` must hold for each of these. */
function stampPattern(usual: Pattern[]): Pattern {
  const day = all(optional(" "), run(/\d/, 1, 2));
  const date = any(
    pictures("9999-99-99", "9999/99/99", "9999.99.99", "99/99/9999", "99-99-9999", "99.99.9999"),
    pictures("99-Aaa-9999", "99/Aaa/9999", "99 Aaa 9999", "99 Aaa", "9/99/9999", "99/9/9999", "9/9/9999"),
    pictures("99/99/99", "99-99-99", "99.99.99", "99-99", "99.99", "99999999", "999999"),
    picture("Aaa, 99 Aaa 9999"),
    all(picture("Aaa "), optional(picture("Aaa ")), day, optional(optional(","), picture(" 9999"))),
  );
  const clock = all(run(/\d/, 1, 2), picture(":99:99"));
  return any(
    ...usual,
    pictures("9999 99:99:99", "9999/99/99 99:99:99", "99:99:99", "999999 999999"),
    all(date, any(" - ", ", ", run(/ /, 1, 2), run(/[T_:-]/, 1, 1)), clock),
  );
}

/** Python, uvicorn, log4j, slf4j-simple, Maven and logrus write no stamp unless they are told to. */
function unstampedHead(level: Pattern, thread: Pattern): Pattern {
  // uvicorn pads its levels to one width, which tells them from an error of Postgres that a traceback quotes.
  const padded = "INFO WARNING ERROR DEBUG TRACE CRITICAL".split(" ").map((name) => `${name}:`.padEnd(UVICORN_WIDTH));
  return any(
    all(before(level, ":"), any(...padded, all(level, ":", run(/[\w.-]/), run(/[\w .-]/, 0), ":"))),
    all(optional(run(/\d/), " "), thread, level, " "),
    all("[", level, "] "),
    all(level, picture("[9999] ")),
  );
}

/** A program may go on in JSON or logfmt once it has set up its logger. .NET's console writes `info: Demo.Shop[0]`. */
function structuredLine(): Pattern {
  const levelKey = all('"', oneOf("level severity levelname log.level"), '":');
  return any(
    all(
      '{"',
      any(all(oneOf("level severity timestamp time ts @timestamp msg"), '":'), all(upTo(levelKey, '"'), levelKey)),
    ),
    all(before(run(/[lt]/, 1, 1)), oneOf("time ts level"), "=", upTo(" msg=", " "), " msg="),
    all(before(picture("aaaa: ")), oneOf("info warn fail crit dbug trce"), ": ", run(/[^ []/), "[", run(/\d/), "]"),
  );
}

function createLineStarts(): LineStarts {
  const usual = [picture("9999-99-99 99:99:99"), picture("9999-99-99T99:99:99")];
  const stamp = stampPattern(usual);
  const level = oneOf(
    "INFO WARNING WARN ERROR DEBUG TRACE FATAL CRITICAL SEVERE NOTICE ERRO DEBU TRAC FATA PANIC PANI",
  );
  const thread = all("[", upTo(any("] ", "\n"), "]\n"), "]", run(/ /));
  // In this order: glog, a bracket, Tornado, Ruby, Redis and its older form, a request as in an
  // access log, a level with perhaps a thread, and a prefix in brackets, as Gin and `kubectl logs --prefix` write it.
  const lead = any(
    all(run(/[IWEF]/, 1, 1), before(picture("9999"))),
    all("[", before(any(picture("9"), picture("Aaa "), picture("Aaa, "))), not(run(/\d/), "] ")),
    all("[", run(/[DIWEC]/, 1, 1), " "),
    all(run(/[DIWEFA]/, 1, 1), ", ["),
    all(run(/\d/), ":", run(/[MSCX]/, 1, 1), " "),
    all("[", run(/\d/), "] "),
    all(run(/[\d.:a-f]/), " - ", run(/\S/), " ["),
    all(run(/[ []/, 0, 1), level, run(/[ \]:|]/, 0), optional(not("[", picture("99")), thread), optional("[")),
    all("[", run(/[^\] ]/), "] ", optional("[")),
  );
  const unstamped = unstampedHead(level, thread);
  const head = all(not(ranges([0x61, 0xff])), any(all(lead, stamp), stamp, unstamped));
  // Most lines of a stack trace are told by their first byte.
  const rare = all(not(any("\t", "  ")), any(head, structuredLine()));
  return { stamp, lead, usual: usual[0], opener: any(...usual, rare) };
}

let starts: LineStarts | undefined;

/** The patterns are made when a job first needs them. */
export function lineStarts(): LineStarts {
  return (starts ??= createLineStarts());
}

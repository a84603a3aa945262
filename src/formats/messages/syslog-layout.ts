// The layouts of syslog lines, as templates.
import { all, any, ANY_BYTE, ANYTHING, before, captured, END, not, optional, type Pattern } from "../pattern.ts";
import { picture, ranges, repeated, run } from "../pattern.ts";
import type { Template, TemplateStep } from "../template.ts";

const ISO_CLOCK = "9999-99-99T99:99:99";
const ISO_ENDING = /[\d.:Z+-]/;
const WORD = /[^ \r\n]/;
const NAME = /[^ :[\r\n]/;
const HOST = /[\w.-]/;
/** The characters after the dash, which alone is a missing value. */
const AFTER_DASH = [0x2e, 0x7e] as const;

/** The usual forms alone. They give what the general pattern would, and sooner. */
function quickTemplates(message: TemplateStep): Template[] {
  const value = (name: string, members: RegExp, text: string) => ({ plain: { name, run: run(members), text } });
  const priority = (text: string) => [
    { plain: { text: "<" } },
    { plain: { name: "priority", run: run(/\d/, 1, 3), text } },
  ];
  const stamp = (sample: string) => ({ plain: { name: "time", picture: picture(sample), text: " " } });
  const iso = { plain: { name: "time", picture: picture(ISO_CLOCK), run: run(ISO_ENDING, 0), text: " " } };
  const stamps = [[stamp("Aaa 99 99:99:99")], [stamp("Aaa  9 99:99:99")], [iso]];
  const host = value("host", HOST, " ");
  const tags = [[value("app", NAME, "["), value("pid", /\d/, "]: ")], [value("app", NAME, ": ")]];
  const fronts = [...stamps, ...stamps.map((steps) => [...priority(">"), ...steps])];
  return fronts.flatMap((front) => tags.map((tag) => [...front, host, ...tag, message]));
}

function rfc3164(stamp: Pattern, priority: Pattern): Pattern {
  const pid = (name: string) => all("[", captured(name, run(/\d/)), "]", any(":", before(" "), END));
  const endsTag = all(":", before(any(" ", END)));
  // A pattern that is given up keeps its captures, so each tag is first tried without any.
  const tag = (app: Pattern, ending: (name: string) => Pattern) =>
    all(before(app, ending("")), captured("app", app), ending("pid"));
  const words = all(run(NAME), ...Array(3).fill(optional(" ", run(NAME))));
  const anyTag = any(
    tag(run(NAME), pid),
    tag(run(/[^ :\r\n]/), () => endsTag),
    tag(run(NAME), () => all(" ", run(/[\d.]/), endsTag)),
    tag(words, (name) => all(before("[", run(/\d/), any("]:", "] (", "] <")), pid(name))),
  );
  const isTag = all(run(NAME), any(pid(""), endsTag));
  const host = all(not(isTag), not("--- "), captured("host", run(WORD)), run(/ /, 0));
  return all(
    optional(priority),
    captured("time", stamp),
    run(/[ :]/, 0),
    optional(host),
    optional(anyTag, optional(" ")),
  );
}

function rfc5424(): TemplateStep[] {
  const value = (name: string): TemplateStep => ({
    plain: { name, picture: ranges(AFTER_DASH), run: run(WORD, 0), text: " " },
    general: any("- ", all(captured(name, run(WORD)), " ")),
  });
  const quoted = all('"', repeated(any(run(/[^"\\]/), all("\\", ANY_BYTE))), '"');
  const element = all("[", repeated(any(run(/[^\]"]/), quoted)), "]");
  // Some senders, such as Heroku's router, leave the structured data out.
  const data = all(optional(any("-", all(element, repeated(element))), any(" ", END)), optional("\ufeff"));
  return [
    { plain: { text: "<" } },
    { plain: { name: "priority", run: run(/\d/, 1, 3), text: ">1 " } },
    ...["time", "host", "app", "pid", "kind"].map(value),
    { plain: { text: "- ", notBefore: "\xef" }, general: data },
  ];
}

function createLayout(): { templates: Template[]; opener: Pattern } {
  const message = { plain: { name: "message", run: run(ANYTHING, 0), text: "", mayEnd: true } };
  const days = [picture("Aaa 99 "), picture("Aaa  9 "), picture("Aaa 9 ")];
  const stamp = any(
    all(any(...days), optional(picture("9999 ")), picture("99:99:99"), optional(".", run(/\d/))),
    all(picture(ISO_CLOCK), run(ISO_ENDING, 0)),
  );
  const priority = all("<", captured("priority", run(/\d/, 1, 3)), ">");
  const remark = all("-- ", any("Boot ", "Reboot ", "Logs begin ", "Journal begins ", "No entries "));
  const usual = ["Aaa 99 99:99:99", "Aaa  9 99:99:99", ISO_CLOCK].map(picture);
  return {
    templates: [[...rfc5424(), message], ...quickTemplates(message), [{ general: rfc3164(stamp, priority) }, message]],
    opener: any(...usual, all(priority, any("1 ", stamp)), stamp, remark),
  };
}

let layout: ReturnType<typeof createLayout> | undefined;

/** It is made when a job first needs it. */
export function syslogLayout() {
  return (layout ??= createLayout());
}

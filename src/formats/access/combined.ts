// The templates of the format access: common and combined logs, perhaps with a virtual host or a forwarded list.
import { all, any, before, captured, END, labelled, not, optional, type Pattern, repeated, run } from "../pattern.ts";
import type { Template, TemplateStep } from "../template.ts";
import { LAST_STEP, stepOf } from "./log-format.ts";
import { DIGITS, GAP, IN_ADDRESS, localTime, NON_BLANK, userName } from "./shapes.ts";

/** The fields that are cut from the line. */
export const COMBINED_FIELDS = ["ip", "user", "time", "request", "status", "bytes", "referer", "agent", "host"];

/** The steps from the stamp on. */
function tailSteps(): TemplateStep[] {
  const step = (name: string, after: string, text: string, mayLack = false) =>
    stepOf({ name, text }, { joinsSpaces: true, after, mayEnd: mayLack, mayLack });
  // Some layouts have further words after the bytes, such as the time taken.
  const furtherWords = repeated(GAP, run(/[^ "]/));
  const bytes: TemplateStep = {
    plain: { name: "bytes", run: DIGITS, text: ' "', mayEnd: true, mayBeDash: true },
    general: all(
      optional(GAP),
      labelled("bytes (a whole number)", any(captured("bytes", DIGITS), all(captured("bytes"), "-"))),
      labelled(`' "' after bytes`, any(' "', all(furtherWords, any(all(GAP, '"'), all(optional(GAP), END))))),
    ),
  };
  return [
    stepOf({ name: "time", text: '] "', shape: localTime }, { joinsSpaces: true, after: "[" }),
    step("request", '"', '" '),
    step("status", " ", " "),
    bytes,
    step("referer", '"', '" "', true),
    step("agent", '"', '"', true),
    LAST_STEP,
  ];
}

/** All that may stand before the stamp. The second name is identd's, which is nearly always a dash. */
function anyHead(): Pattern {
  const address = run(IN_ADDRESS);
  const numeric = any(all(DIGITS, ".", DIGITS, "."), all(run(/[\dA-Fa-f]/, 0), ":"));
  const ip = labelled("ip (an address)", captured("ip", address));
  const client = all(ip, repeated(",", optional(GAP), address), labelled("' ' after ip", GAP));
  const host = all(captured("host", address), GAP);
  const noHost = captured("host");
  const opening = all(GAP, "[");
  const name = labelled("user (a user name)", captured("user", userName({ text: " [", pattern: opening }).general));
  const user = all(name, labelled("' [' after user", opening));
  const ident = all(run(NON_BLANK), GAP);
  return all(
    optional(GAP),
    any(
      all(noHost, client, "-", any(all(GAP, user), all(" ", captured("user"), opening))),
      all(host, not("- "), client, "-", GAP, user),
      all(host, before(numeric), client, ident, user),
      all(noHost, client, not(numeric), ident, user),
    ),
  );
}

/** All but the last template take one usual head quickly. The last takes every head. */
export function combinedTemplates(wantsUser: boolean): Template[] {
  const tail = tailSteps();
  const address = (name: string, text: string, members = IN_ADDRESS) => ({ plain: { name, run: run(members), text } });
  const user: TemplateStep = { plain: { name: "user", run: run(/[^ []/), text: " [" } };
  const heads = [
    [address("ip", " - ")],
    [address("host", " "), address("ip", " - ", /[\da-f.:]/)],
    [address("ip", ", "), address("proxy", " - ")],
    [address("ip", ", "), address("proxy", ", "), address("proxy", " - ")],
  ];
  // Most lines have no user, which then needs no step of its own.
  const anonymous = wantsUser ? [] : [[address("ip", " - - ["), ...tail]];
  return [...anonymous, ...heads.map((head) => [...head, user, ...tail]), [{ general: anyHead() }, ...tail]];
}

// The `console` examples of the manual, which run on its samples.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../helpers.ts";

export const SAMPLES = join(ROOT, "docs/samples");

export const page = (name: string) => readFileSync(join(ROOT, "docs", name), "utf8");

const asOnTerminal = (command: string) =>
  command.replace(
    /mapfold (group|patterns|filter(?=.*--fields))(?!.*--(output-format|to) )/,
    "$& --output-format table",
  );

export const PAGES = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));

/** Each command of a page, with what it is shown to print. */
export const examplesIn = (text: string) =>
  [...text.matchAll(/^```console\n\$ (.*)\n([^]*?)^```/gm)].map(([, command, shown]) => [asOnTerminal(command), shown]);

export const EXAMPLES = PAGES.flatMap((name) => examplesIn(page(name)));

/** Whether it is more than one call of mapfold with plain and single-quoted words. */
export const needsShell = (command: string) => !/^mapfold (?:'[^']*'|[\w ,.:=/-])*$/.test(command);

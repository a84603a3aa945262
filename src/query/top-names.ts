// Tells from the text at the top of the inputs which names their fields have. It does not parse that text, so it may
// take a value for a name. An item of a list then stays whole, and the job says that there is no such field.
import { explained, InputError } from "../core/errors.ts";
import { firstOf } from "../core/paged-list.ts";
import { HEAD_BYTES } from "../engine/coordinator/streams.ts";
import type { Planning } from "../engine/task/step.ts";
import { detectFormat } from "../formats/detect.ts";
import { FORMATS } from "../formats/registry.ts";
import { isCommonField, isPosition, looseName, statedFormat } from "../formats/spec.ts";
import { peek } from "../input/chunks.ts";
import { decodedChunks } from "../input/decode.ts";
import { mayHaveText } from "../input/input.ts";
import { describeFile } from "../input/list.ts";
import type { QuerySettings } from "./options.ts";
import type { Names } from "./spaced-lists.ts";

const TOP_INPUTS = 20;
/** What stands beside a column's name in a header, or beside a key in JSON. */
const NAME_EDGES = "\"'\\,;|\t\r\n.#";

/** None after a pipe is read, since one writer may fill several in turn. */
async function headsOf(planning: Planning) {
  const filled = firstOf(planning.inputs, TOP_INPUTS, mayHaveText);
  const heads = [];
  for (const input of filled) {
    heads.push(await planning.head({ input }));
    if (input.access === "pipe") break;
  }
  return heads;
}

/** Nothing for a pipe, which only the lookup itself may read. */
async function topOfTable(file: string, encoding: string | undefined): Promise<string | undefined> {
  const input = { ...explained(InputError, `can't read ${file}`, () => describeFile(file, encoding)), index: 0 };
  if (input.access === "pipe") return undefined;
  const chunks = decodedChunks(input);
  const top = (await peek(chunks, HEAD_BYTES))[0].toString("utf8", 0, HEAD_BYTES);
  await chunks.return();
  return top;
}

/** Whether the text has each level of a name such as `user.first name` between two of the `edges`. */
function mentions(text: string, name: string, edges: string): boolean {
  const pattern = (literal: string) =>
    literal.replaceAll(/[^\p{L}\p{N}]/gu, (mark) => `\\u{${mark.codePointAt(0)!.toString(16)}}`);
  const edge = `[${pattern(edges)}]`;
  const levels = looseName(name)
    .split(".")
    .filter((level) => !/^\d*$/.test(level));
  return levels.every((level) => new RegExp(`(^|${edge}) *${pattern(level)} *($|${edge})`, "u").test(text));
}

export async function namesAtTop(options: QuerySettings, planning: Planning): Promise<Names> {
  const heads = await headsOf(planning);
  const table = options.lookup === undefined ? "" : await topOfTable(options.lookup, planning.encoding);
  if (table === undefined) return { has: () => true, mayHave: () => true };
  const written = [...heads.map(({ text }) => text), table].join("\n");
  const text = looseName(written.replaceAll(/\\u([\da-f]{4})/gi, (_, code) => String.fromCharCode(parseInt(code, 16))));
  const edges = NAME_EDGES + (options.separator ?? "").trim();
  const made = [
    ...(options.lookupColumns ?? []),
    ...(options.let ?? []).map(({ name }) => name),
    ...(options.extract ?? []).flatMap(({ names }) => names),
  ];
  // A log's lines don't show the names of its fields.
  const showsNames = heads.every((head) => {
    const { isTable, hasJsonValues } =
      FORMATS[statedFormat(options) ?? detectFormat(head.name, head.text, [], options)];
    return isTable || hasJsonValues;
  });
  const isGiven = (name: string) => made.includes(name) || isCommonField(name) || isPosition(name);
  return {
    has: (name) => isGiven(name) || mentions(text, name, edges),
    mayHave: (word) => !showsNames || isGiven(word) || mentions(text, word, `${edges} `),
  };
}

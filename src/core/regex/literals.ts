// Works out from an expression's syntax tree which fixed texts a match needs.
import type { AST } from "@eslint-community/regexpp";
import type { Literals } from "./plan.ts";

/** Each text costs a pass over the input. With many more, matching is faster. */
const MAX_TEXTS = 16;
/** Multiplying texts out, as `[Ee]rror` into two, is not worth more passes than this. */
const MAX_PRODUCT = 4;
/** A text of this length is rare enough that a longer one is no better. */
const AMPLE_LENGTH = 5;
/** The only characters beyond ASCII that Unicode folds to an ASCII letter: the Kelvin sign and the long s. */
const FOLDED_TO_ASCII = { k: "\u212a", s: "\u017f" };
/** Bytes that are not UTF-8 are read as the replacement character, and half a surrogate pair has no bytes. */
const HAS_NO_BYTES = /[\ufffd\p{Surrogate}]/u;
const HAS_CASE = /[\p{Cased}\p{Changes_When_Casemapped}]/u;

/** What is known of the texts that a part of an expression matches. */
interface Known {
  /** Each is one of these. */
  whole?: string[];
  /** Each holds one of these. */
  held?: string[];
}

const union = (lists: string[][]) => [...new Set(lists.flat())];

function worth(texts: string[]): number {
  const shortest = Math.min(...texts.map((text) => Buffer.byteLength(text)));
  // Rarer texts come first, then fewer of them, then longer ones.
  return Math.min(shortest, AMPLE_LENGTH) - (texts.length + 1 / shortest) / (MAX_TEXTS + 2);
}

function best(choices: (string[] | undefined)[]): string[] | undefined {
  return choices
    .filter((texts): texts is string[] => texts !== undefined && !texts.includes(""))
    .sort((a, b) => worth(b) - worth(a))[0];
}

const heldBy = ({ whole, held }: Known) => best([whole, held]);

class Analysis {
  /** An anchor or a lookaround was passed over. */
  hasAssertions = false;
  readonly #ignoresCase: boolean;

  constructor(ignoresCase: boolean) {
    this.#ignoresCase = ignoresCase;
  }

  choice(alternatives: AST.Alternative[]): Known {
    return this.#either(alternatives.map(({ elements }) => this.#sequence(elements)));
  }

  #either(options: Known[]): Known {
    const joined = (lists: (string[] | undefined)[]) => {
      const texts = lists.includes(undefined) ? [] : union(lists as string[][]);
      return texts.length > 0 && texts.length <= MAX_TEXTS ? texts : undefined;
    };
    return { whole: joined(options.map(({ whole }) => whole)), held: joined(options.map(heldBy)) };
  }

  /** Neighbours whose texts are known join into runs of longer texts. */
  #sequence(elements: AST.Element[]): Known {
    const choices: (string[] | undefined)[] = [];
    let run = [""];
    let isWhole = true;
    for (const { whole, held } of elements.map((element) => this.#element(element))) {
      choices.push(held);
      if (whole && (Math.min(run.length, whole.length) === 1 || run.length * whole.length <= MAX_PRODUCT)) {
        run = union(run.map((front) => whole.map((back) => front + back)));
        continue;
      }
      choices.push(run);
      run = whole ?? [""];
      isWhole = false;
    }
    return { whole: isWhole ? run : undefined, held: best([...choices, run]) };
  }

  #element(element: AST.Node): Known {
    switch (element.type) {
      case "Character":
        return this.#character(String.fromCodePoint(element.value));
      case "CharacterClass":
        if (element.negate || element.elements.length > MAX_PRODUCT) return {};
        return this.#either(element.elements.map((member) => this.#element(member)));
      case "Group":
        return element.modifiers ? {} : this.choice(element.alternatives);
      case "CapturingGroup":
        return this.choice(element.alternatives);
      case "Quantifier":
        return element.min === 0 ? {} : { held: heldBy(this.#element(element.element)) };
      case "Assertion":
        this.hasAssertions = true;
        return { whole: [""] };
      default:
        return {};
    }
  }

  #character(character: string): Known {
    if (HAS_NO_BYTES.test(character)) return {};
    if (!this.#ignoresCase) return { whole: [character] };
    if (character < "\x80") return { whole: [character.toLowerCase()] };
    return HAS_CASE.test(character) ? {} : { whole: [character] };
  }
}

export function findLiterals(tree: AST.Pattern, { unicode, ignoreCase }: RegExp): Literals | undefined {
  const analysis = new Analysis(ignoreCase);
  const known = analysis.choice(tree.alternatives);
  const texts = heldBy(known);
  if (!texts) return undefined;
  const folded = Object.entries(ignoreCase && unicode ? FOLDED_TO_ASCII : {})
    .filter(([letter]) => texts.some((text) => text.includes(letter)))
    .map(([, character]) => character);
  const isWhole = known.whole?.length === texts.length && known.whole.every((text) => texts.includes(text));
  return {
    texts: [...texts, ...folded],
    ignoresCase: ignoreCase,
    areEnough: isWhole && !analysis.hasAssertions && folded.length === 0,
  };
}

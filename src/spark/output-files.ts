// Keeps track of which fragments make which file, and puts the files together.
import { totalBytes } from "../core/sum.ts";
import { MIB } from "../core/units.ts";
import { partFileName } from "../engine/coordinator/part-writer.ts";
import type { Step } from "../engine/task/step.ts";
import type { OutputForm } from "../output/formats.ts";
import type { ClusterJob } from "./cluster-job.ts";
import type { StoredFile } from "./hadoop-files.ts";
import { type Section, soleFragment, storeSections } from "./join.ts";
import { Stage } from "./stage.ts";
import type { JoinWork, Results } from "./work.ts";

/** This process joins a smaller output in less time than Spark takes to start a stage. */
const SMALL_OUTPUT_BYTES = 16 * MIB;

export class OutputFiles {
  readonly form: OutputForm;
  /** By the name of the file. */
  readonly sections = new Map<string, Section[]>();

  constructor(form: OutputForm) {
    this.form = form;
  }

  /** The step's share of a file. From now on the file exists, even if it stays empty. */
  sectionOf(step: Step, output: string, phase: "m" | "r", part: number): Section {
    const name = partFileName(output, phase, part) + (this.form.compress ? ".gz" : "");
    const sections = this.sections.get(name) ?? [];
    this.sections.set(name, sections);
    if (sections.at(-1)?.step !== step) sections.push({ step, form: this.form, fragments: [] });
    return sections.at(-1)!;
  }

  /** Gives each file, by its name, as one that lies in the work folder. */
  async assemble({ driver, files, tracker, site }: ClusterJob): Promise<Map<string, StoredFile>> {
    const unjoined = [...this.sections.values()].filter((sections) => !soleFragment(sections));
    const fragments = unjoined.flat().flatMap((section) => section.fragments);
    const isSmall = totalBytes(fragments) < SMALL_OUTPUT_BYTES;
    const work = { ...site, work: { kind: "join" } satisfies JoinWork };
    const stage = isSmall
      ? undefined
      : new Stage<Results["join"]>(driver, tracker, { op: "map" }, [work, ...unjoined], true);
    let task = 0;
    const join = (sections: Section[]) => stage?.result(task++) ?? storeSections(files, sections, site.workFolder);
    const assembled = new Map<string, StoredFile>();
    for (const [name, sections] of this.sections) assembled.set(name, soleFragment(sections) ?? (await join(sections)));
    return assembled;
  }
}

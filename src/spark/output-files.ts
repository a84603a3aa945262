// Keeps track of which fragments make which file, and puts the files together.
import { totalBytes } from "../core/sum.ts";
import { MIB } from "../core/units.ts";
import { partFileName } from "../engine/coordinator/part-writer.ts";
import type { Step } from "../engine/task/step.ts";
import type { OutputForm } from "../output/formats.ts";
import type { ClusterJob } from "./cluster-job.ts";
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

  /** Makes the folder, with all the files in it. */
  async assemble({ driver, files, tracker, site }: ClusterJob, folder: string): Promise<void> {
    await files.makeFolder(folder);
    const unjoined: [string, Section[]][] = [];
    for (const [name, sections] of this.sections) {
      const whole = soleFragment(sections);
      if (whole) await files.move(whole.path, `${folder}/${name}`);
      else unjoined.push([name, sections]);
    }
    const inputs = unjoined.map(([, sections]) => sections);
    const fragments = inputs.flat().flatMap((section) => section.fragments);
    const isSmall = totalBytes(fragments) < SMALL_OUTPUT_BYTES;
    const work = { ...site, work: { kind: "join" } satisfies JoinWork };
    const stage = isSmall
      ? undefined
      : new Stage<Results["join"]>(driver, tracker, { op: "map" }, [work, ...inputs], true);
    for (const [index, [name, sections]] of unjoined.entries()) {
      const { path } = await (stage ? stage.result(index) : storeSections(files, sections, site.workFolder));
      await files.move(path, `${folder}/${name}`);
    }
  }
}

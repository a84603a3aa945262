// Times one row. A row has:
//   name, input    the input is one of bench/inputs.mjs; `scale` (also on a program) multiplies its size,
//                  and a program's `sizeBytes` sets it
//   table          a second input of that size, which programs get as `paths.table`
//   subject        the program under test (see bench/programs.mjs)
//   rivals         timed in turn with it; each must give the same output, unless it is marked `otherOutput`
//   witness        run once, only to check the output
//   target, goal   the fastest rival's time over the subject's: what it must reach, and what we hope for
//   memoryCap      a size that the subject's peak must not pass
//   leanerThan     the name of a rival whose peak it must not pass
import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { measure } from "../dist/benchmark.js";
import { cachedCopy, inputLacks, inputPath } from "./inputs.mjs";

/**
 * Gives { row, leftOut } and either { subject, rivals, witnesses } or, if a run failed, { failure }. It gives
 * neither if the row can't run here. Each measurement has its `program`.
 */
export async function runRow(row, { source, repeats, wantsPeer, signal }) {
  const lacking = inputLacks(row.input) ?? row.subject.lacks?.();
  if (lacking) return { row, leftOut: [`${row.name} needs ${lacking}`] };

  const leftOut = [];
  const isAvailable = (peer) => {
    if (!wantsPeer(peer.name)) return false;
    const lacks = peer.lacks?.();
    if (lacks) leftOut.push(`${peer.name} needs ${lacks}`);
    return !lacks;
  };
  const rivals = (row.rivals ?? []).filter(isAvailable);
  const witnesses = (row.witness ? [{ ...row.witness, once: true }] : []).filter(isAvailable);
  const programs = [row.subject, ...rivals, ...witnesses];
  const copies = mkdtempSync(join(source.folder, "row-"));
  try {
    const contenders = [];
    for (const program of programs) {
      const sizeBytes = program.sizeBytes ?? source.sizeBytes * (program.scale ?? row.scale ?? 1);
      const pathOf = async (kind) => {
        const kept = await inputPath(kind, { ...source, sizeBytes });
        return source.isKept ? cachedCopy(kept, join(copies, String(sizeBytes))) : kept;
      };
      const [input, table] = [await pathOf(row.input), row.table && (await pathOf(row.table))];
      program.prepare?.();
      contenders.push({
        ...program,
        repeats: program.once ? 1 : repeats,
        argv: (paths) => program.argv(input, { ...paths, table }),
      });
    }
    const onRun = ({ name }, { seconds }) => console.error(`${row.name}: ${name} ${seconds.toFixed(2)} s`);
    const measured = await measure(contenders, { tmpDir: source.folder, signal, onRun });
    const [subject, ...peers] = measured.map((measurement, index) => ({ ...measurement, program: programs[index] }));
    return { row, leftOut, subject, rivals: peers.slice(0, rivals.length), witnesses: peers.slice(rivals.length) };
  } catch (error) {
    signal.throwIfAborted();
    return { row, leftOut, failure: error.message };
  } finally {
    rmSync(copies, { recursive: true });
  }
}

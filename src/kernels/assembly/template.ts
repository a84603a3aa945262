// Lines that follow a template of values and fixed text, as access logs and key-value lines do.
//
// A template is a list of steps, and each step is taken for many rows before the next is looked at. A step knows the
// plain form of its value, which is quick to check. A row that does not have that form goes to the step's general
// pattern. If that does not fit either, the row starts again with the next template.
import { setSpan, skipBlanks, spanAt } from "./bytes";
import { outcome } from "./outcome";
import { NO_MATCH } from "./pattern";
import { BAD, DROP, judge, recordEnd, RECORDS } from "./rows";
import { Rest, REST_BYTES, RESTS, setRest, STRIDE, takeStep, TemplateStep } from "./template-step";

@unmanaged
export class Template {
  steps: usize;
  stepCount: u32;
  /** The columns that it fills, and then a 0. */
  columns: usize;
}

/** The numbers of the rows of a stride that have not fitted a template yet. */
const REFUSED: usize = memory.data(STRIDE * 4, 16);
let refusedCount: u32 = 0;

/** Moves the refused rows to REFUSED and clears their cells. Returns the new end of RESTS. */
function setAside(restsEnd: usize, columns: usize): usize {
  let keptEnd = RESTS;
  for (let entry = RESTS; entry < restsEnd; entry += REST_BYTES) {
    const rest = changetype<Rest>(entry);
    if (rest.at != NO_MATCH) {
      setRest(keptEnd, rest.at, rest.end, rest.row);
      keptEnd += REST_BYTES;
      continue;
    }
    store<u32>(REFUSED + (refusedCount++ << 2), rest.row);
    for (let listed = columns; load<usize>(listed) != 0; listed += 4) setSpan(load<usize>(listed), rest.row, 0, 0);
  }
  return keptEnd;
}

/** Runs the rows of REFUSED through a template, and leaves there the ones that it refuses too. */
function runTemplate(template: Template): void {
  let restsEnd = RESTS;
  const refusedEnd = REFUSED + (refusedCount << 2);
  for (let listed = REFUSED; listed < refusedEnd; listed += 4, restsEnd += REST_BYTES) {
    const row = load<u32>(listed);
    const span = load<u64>(RECORDS + (row << 3));
    setRest(restsEnd, usize(span), usize(span) + usize(span >> 32), row);
  }
  refusedCount = 0;
  for (let index: u32 = 0; index < template.stepCount && restsEnd > RESTS; index++) {
    const step = changetype<TemplateStep>(template.steps + index * offsetof<TemplateStep>());
    if (takeStep(step, restsEnd)) restsEnd = setAside(restsEnd, template.columns);
  }
}

/**
 * Cuts the rows from `first` up to `end`, each with the first template that it fits. A row that fits none is bad, or
 * dropped if it is blank. The wanted columns must be cleared beforehand. See `Outcome` too.
 */
export function scanTemplates(first: u32, end: u32, templates: usize, templateCount: u32): void {
  outcome.unmetAt = 0;
  while (first < end) {
    refusedCount = min(STRIDE, end - first);
    for (let index: u32 = 0; index < refusedCount; index += 4)
      v128.store(REFUSED + (index << 2), i32x4.add(i32x4.splat(first + index), i32x4(0, 1, 2, 3)));
    first += refusedCount;
    for (let index: u32 = 0; index < templateCount; index++)
      runTemplate(changetype<Template>(templates + index * offsetof<Template>()));
    for (let index: u32 = 0; index < refusedCount; index++) {
      const row = load<u32>(REFUSED + (index << 2));
      judge(row, skipBlanks(spanAt(RECORDS, row).start, recordEnd(row)) == recordEnd(row) ? DROP : BAD);
    }
  }
}

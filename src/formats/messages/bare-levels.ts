// In `10:00:00 root INFO started` and `10:00:00 info started`, nothing sets the level apart from running text such as
// `10:00:00 got ERROR from the peer`. The first two stamped lines of an input show whether it has its levels there.
import { cellEnd, cellStart } from "../../kernels/columns.ts";
import type { Column } from "../../kernels/exports.ts";
import { bytes, kernel } from "../../kernels/kernel.ts";
import { allocateColumn } from "../../kernels/memory.ts";
import { outcome } from "../../kernels/structs.ts";
import type { Head } from "../scanner.ts";
import { TOP_BYTES } from "../top.ts";
import type { AppLineCutter } from "./app-lines.ts";

const OPEN_CURLY = 0x7b;
/** A name such as `demo.shop` hides no level, but another line may have `root` in its place. */
const NAME_AND_LEVEL = /^[ \d]*[a-z_]\S* +[A-Z]+ +$/i;

/** The function says whether an input has bare levels, or nothing if it must see more of it. It uses the columns. */
export function bareLevelTest(
  { cut, seekBareLevels }: AppLineCutter,
  { time, level, message }: Record<string, Column>,
) {
  const line = allocateColumn();
  const hasLevel = (isBare: boolean) => {
    seekBareLevels(isBare);
    cut(line, 1);
    return cellStart(level, 0) !== 0;
  };
  return ({ start, end, atEnd }: Head): boolean | undefined => {
    const topEnd = Math.min(end, start + TOP_BYTES);
    const isWhole = topEnd === start + TOP_BYTES || atEnd;
    let mayBeBare = false;
    for (let at = start; kernel.frameLines(at, topEnd, isWhole, line, 1) > 0; at = outcome.framedEnd) {
      const scratch = kernel.borrowScratch(0);
      kernel.dropCodes(line, 0, 1);
      kernel.plainHeads(line, 1);
      kernel.keepScratch(scratch);
      const isClear = hasLevel(false);
      if (cellStart(time, 0) === 0) {
        // This line may be a whole record, which a slow pipe must not hold back.
        if (!mayBeBare && (isClear || bytes[cellStart(line, 0)] === OPEN_CURLY)) return false;
        continue;
      }
      if (mayBeBare) return hasLevel(true);
      const head = bytes.toString("latin1", cellEnd(time, 0), cellStart(message, 0));
      mayBeBare = isClear ? NAME_AND_LEVEL.test(head) : hasLevel(true);
      if (!mayBeBare) return false;
    }
    return isWhole ? false : undefined;
  };
}

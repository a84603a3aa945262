// The steps of `patterns`, as their tasks get them.
import type { Query } from "../../query/spec.ts";
import type { GroupSpec } from "../group/plan.ts";

export const PATTERN_FIELD = "pattern";
/** The survey leaves its templates under this name in the job's scratch folder. */
export const TEMPLATES_FILE = "templates";

interface Shared {
  /** The first of these that is not empty is a row's text. */
  textFields: string[];
}

/** It names no path, so that --cache finds the same step in each run. */
export interface SurveySpec extends Shared {
  kind: "survey";
  query: Query;
  /** It writes rows of a shape and a count. One shape may stand for several that have the same pattern. */
  listsShapes: boolean;
}

export interface LabelSpec extends Shared {
  kind: "label";
  group: GroupSpec;
  templatesPath: string;
  /** It reads the survey's rows, and not records. */
  areShapes: boolean;
}

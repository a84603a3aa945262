// The steps of `patterns`, as their tasks get them.
import type { Query } from "../../query/spec.ts";
import type { GroupSpec } from "../group/plan.ts";

export const PATTERN_FIELD = "pattern";

interface Shared {
  /** The first of these that is not empty is a row's text. */
  textFields: string[];
  /** The scratch file in which the survey leaves its templates. */
  templatesPath: string;
}

export interface SurveySpec extends Shared {
  kind: "survey";
  query: Query;
  /** It writes a row for each shape, with its count. */
  listsShapes: boolean;
}

export interface LabelSpec extends Shared {
  kind: "label";
  group: GroupSpec;
  /** It reads the survey's rows, and not records. */
  areShapes: boolean;
}

import type { Program } from "../../engine/task/program.ts";
import * as label from "./label.ts";
import type { LabelSpec, SurveySpec } from "./spec.ts";
import * as survey from "./survey.ts";

export function load(spec: SurveySpec | LabelSpec): Program {
  return spec.kind === "survey" ? survey.load(spec) : label.load(spec);
}

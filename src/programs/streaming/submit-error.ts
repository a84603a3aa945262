import { MapfoldError } from "../../core/errors.ts";

export const FILE_NOT_FOUND = 2;
export const IO_ERROR = 5;

/** A refusal before any work starts, for which Hadoop has an exit status of its own. Every other failure gives 1. */
export class SubmitError extends MapfoldError {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

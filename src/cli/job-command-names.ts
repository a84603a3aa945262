/** The commands that `jobCommand` makes. The entry knows them before they are loaded, and the type keeps the list whole. */
export const JOB_COMMAND_NAMES = ["peek", "patterns", "group", "filter", "sort", "dedupe", "wordcount", "run"] as const;

export type JobCommandName = (typeof JOB_COMMAND_NAMES)[number];

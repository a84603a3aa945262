// The parts of rolldown that the loader uses. They are built into a file of their own, which tools.ts loads.
export { ResolverFactory } from "rolldown/experimental";
export { parseSync, transformSync } from "rolldown/utils";

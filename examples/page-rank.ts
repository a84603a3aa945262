// PageRank, with a damping factor of 0.85. Each line of the input is a link: two node numbers with a tab between them.
// Try: mapfold run examples/page-rank.ts examples/links.txt
//
// Every node starts with the rank 1, so the ranks add up to the number of nodes. A link that is listed twice counts
// twice. A node without links of its own (a dangling node) spreads its rank evenly over all nodes.
import { chain, type Context, defineJob, type Emit, iterate, max, sum } from "mapfold";

const DAMPING = 0.85;
const ROUNDS = 10;

type Page = [rank: number, links: number[]];

/** The next round reads the dangling nodes' rank from a counter. */
function emitPage(node: number, [rank, links]: Page, emit: Emit<number, Page>, context: Context): void {
  if (links.length === 0) context.count("dangling rank", rank);
  emit(node, [rank, links]);
}

const gatherLinks = defineJob({
  format: "kv",
  fields: { key: "number", value: "number" },
  map({ key: from, value: to }, emit: Emit<number, number | undefined>) {
    emit(from, to);
    emit(to);
  },
  reduce(node, targets, emit: Emit<number, Page>, context) {
    const links: number[] = [];
    for (const to of targets) if (to !== undefined) links.push(to);
    context.count("nodes");
    emitPage(node, [1, links], emit, context);
  },
  stateless: true,
});

const passRanksOn = defineJob({
  map([node, [rank, links]]: [number, Page], emit: Emit<number, { share?: number; links?: number[] }>) {
    emit(node, { links });
    const passed = { share: rank / links.length };
    for (const to of links) emit(to, passed);
  },
  // Shares are added up before the shuffle. Only one of a node's values has links, and max leaves out the others.
  combine: { share: sum.of("share"), links: max.of("links") },
  reduce(node, [{ share = 0, links = [] }], emit: Emit<number, Page>, context) {
    const spread = context.previousCounters["dangling rank"] / context.counters.nodes;
    emitPage(node, [1 - DAMPING + DAMPING * (share + spread), links], emit, context);
  },
  stateless: true,
});

export default chain(
  gatherLinks,
  iterate(passRanksOn, { max: ROUNDS }),
  defineJob({ map: ([node, [rank]], emit) => emit(node, rank), reducers: 0 }),
);

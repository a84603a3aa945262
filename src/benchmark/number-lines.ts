// Data for jobs that go round and round: a graph for PageRank, and points for k-means.
import { listOf, type Random } from "./random.ts";
import { expectedRows, type Shape } from "./shape.ts";
import { withHeader } from "./table-lines.ts";

const MEAN_EDGE_BYTES = 14;
const EDGES_PER_NODE = 10;
/** Multiplying by a prime shuffles the numbers below any limit that it does not divide. No limit is a multiple of both. */
const STRIDES = [1_000_003, 999_983];

const CLUSTERS = 10;
const PLANE_WIDTH = 1000;
/** The usual distance between neighbouring centres, in standard deviations of a cluster. */
const CLUSTER_SPACING = 20;

/**
 * Edges of a directed graph, in no order. The nodes are numbered from 0. Degrees follow power laws, as on the web: a
 * few nodes have very many links, more so coming in than going out, and some have none. An edge may come twice, but
 * never leads to its own start.
 */
export function edgeLines(random: Random, shape: Shape): () => string {
  const nodes = shape.keys ?? Math.max(2, Math.ceil(expectedRows(shape, MEAN_EDGE_BYTES) / EDGES_PER_NODE));
  const stride = nodes % STRIDES[0] === 0 ? STRIDES[1] : STRIDES[0];
  const firstHub = random.below(nodes);
  // A power of a fraction leans towards 0, so the first ranks are the hubs. The stride spreads them over all numbers.
  const node = (skewed: number) => (firstHub + Math.floor(skewed * nodes) * stride) % nodes;
  return () => {
    for (;;) {
      const [start, end] = [random.fraction(), random.fraction()];
      const [from, to] = [node(start * start), node(end * end * end)];
      if (from !== to) return `${from}\t${to}`;
    }
  };
}

/** Points in a plane, in round clusters of equal weight. The more clusters there are, the tighter each is. */
export function pointLines(random: Random, { keys: clusterCount = CLUSTERS }: Shape): () => string {
  const spread = PLANE_WIDTH / Math.sqrt(clusterCount) / CLUSTER_SPACING;
  const centres = listOf(clusterCount, () => listOf(2, () => random.fraction() * PLANE_WIDTH));
  const near = (centre: number) => (centre + random.bell() * spread).toFixed(3);
  return withHeader("x,y", () => random.pick(centres).map(near).join());
}

// k-means. The input is CSV with a header, and each row is a point. --data names a file with the first centres.
// Try: mapfold run examples/k-means.ts --data examples/centres.json examples/points.csv
//
// The points pass from round to round with the number of their cluster, and need no shuffle. The clusters' sums travel
// as counters, which are exact. A cluster that loses all its points is gone.
import { chain, type Context, count, defineJob, type Emit, iterate, mean } from "mapfold";

const MAX_ROUNDS = 100;

type Point = number[];

interface Cluster {
  number: number;
  centre: Point;
  /** The names of its counters: for its size, and for the sum along each axis. */
  size: string;
  sums: string[];
}

let clusters: Cluster[] = [];

function firstClusters({ data }: Context): Cluster[] {
  if (!Array.isArray(data)) throw new Error("name a JSON file with the first centres: --data FILE");
  return data.map((centre: Point, number) => ({
    number,
    centre,
    size: `cluster ${number} size`,
    sums: centre.map((_, axis) => `cluster ${number} sum ${axis}`),
  }));
}

function movedClusters(context: Context): Cluster[] {
  const totals = context.previousCounters;
  return firstClusters(context)
    .filter(({ size }) => totals[size] > 0)
    .map((cluster) => ({ ...cluster, centre: cluster.sums.map((sum) => totals[sum] / totals[cluster.size]) }));
}

/** Adds the point to the nearest cluster, and returns that cluster's number. */
function assign(point: Point, context: Context): number {
  let [nearest, least] = [clusters[0], Infinity];
  for (const cluster of clusters) {
    let distance = 0;
    for (let axis = 0; axis < point.length; axis++) distance += (point[axis] - cluster.centre[axis]) ** 2;
    if (distance < least) [nearest, least] = [cluster, distance];
  }
  context.count(nearest.size);
  point.forEach((coordinate, axis) => context.count(nearest.sums[axis], coordinate));
  return nearest.number;
}

export default chain(
  defineJob({
    format: "csv",
    setup: (context) => (clusters = firstClusters(context)),
    map(row, emit: Emit<number, Point>, context) {
      const point = Object.values(row).map(parseFloat);
      const axes = clusters[0].centre.length;
      if (point.length !== axes || !point.every(Number.isFinite)) return context.reject(`not ${axes} numbers`);
      emit(assign(point, context), point);
    },
    reducers: 0,
  }),
  iterate(
    defineJob({
      setup: (context) => (clusters = movedClusters(context)),
      map([before, point], emit: Emit<number, Point>, context) {
        const cluster = assign(point, context);
        if (cluster !== before) context.count("moves");
        emit(cluster, point);
      },
      reducers: 0,
    }),
    { max: MAX_ROUNDS, until: (counters) => counters.moves === 0 },
  ),
  // A row has the cluster's number, its size and its centre.
  defineJob({ map: ([cluster, point], emit) => emit(cluster, point), reduce: [count, mean.each] }),
);

// Parts of values, vectors, rounds and named inputs, through `testJob`. The sweep holds real runs to the same results.
import { describe, expect, test } from "vitest";
import * as api from "#dist/index.js";

const { chain, count, distinct, first, iterate, max, mean, min, percentile, sum, testJob, top } = api;

async function reduced(parts: object, values: unknown[]) {
  const pairs = await testJob({ map: (value: unknown, emit: api.Emit) => emit("k", value), ...parts }, values);
  return pairs[0][1];
}

describe("aggregators", () => {
  test("take a member, an item or what a function gives", async () => {
    const values = [{ ms: 5, path: "b" }, { ms: 1, path: "a" }, { path: "b" }, null];
    const reduce = {
      n: count,
      ms: sum.of("ms"),
      median: percentile(50).of("ms"),
      paths: distinct.of("path"),
      longest: max.of((value) => value?.path.length),
      whole: first,
    };
    expect(await reduced({ reduce }, values)).toEqual({
      n: 4,
      ms: 6,
      median: 1,
      paths: 2,
      longest: 1,
      whole: values[0],
    });
    expect(
      await reduced({ reduce: top(1).of(1) }, [
        [0, "a"],
        [0, "c"],
      ]),
    ).toEqual(["c"]);
  });

  test("add vectors item by item, exactly", async () => {
    const values = [[1e100, 1], new Float64Array([1, NaN]), null, [-1e100, 3], new Int8Array([0, 2])];
    expect(await reduced({ reduce: [sum, mean, min.each, max.each] }, values)).toEqual([
      [1, 6],
      [0.25, 2],
      [-1e100, 1],
      [1e100, 3],
    ]);
    expect(
      await reduced({ reduce: max }, [
        [1, 9],
        [2, 0],
      ]),
    ).toEqual([2, 0]);
  });

  test.for<[object, unknown[], string]>([
    [{ reduce: sum }, [[1], [1, 2]], "vectors of 1 and of 2 items"],
    [{ reduce: sum }, [0, [1]], "some of a key's values are vectors"],
    [{ reduce: mean }, [[1], 0], "some of a key's values are vectors"],
    [{ reduce: sum }, [["1"]], "an item of this value is a string"],
    [{ reduce: sum.of("ms") }, [5], 'of("ms") needs an object or an array'],
    [{ combine: count }, [1], "emit 1 and combine with sum"],
    [{ combine: { ms: mean.of("ms") } }, [1], "combine can't be mean"],
    [{ combine: sum.of("ms") }, [1], "must have the shape of a value"],
    [{ combine: { total: sum.of("ms") } }, [1], "must have the shape of a value"],
    [{ combine: sum, reduce: max }, [1], "leave out combine"],
  ])("refuse %j on %j", async ([parts, values, message]) => {
    await expect(reduced(parts, values)).rejects.toThrow(message);
  });

  test("as combine, leave reduce one value for each key", async () => {
    const reduce = (key: unknown, values: api.Values, emit: api.Emit) => emit(key, [...values]);
    const combine = { ms: sum.of("ms"), at: max.of("at") };
    expect(
      await reduced({ combine, reduce }, [
        { ms: 1, at: "b" },
        { ms: 2, at: "a" },
      ]),
    ).toEqual([{ ms: 3, at: "b" }]);
    expect(await reduced({ combine: sum, reduce: sum }, [1, 2])).toBe(3);
  });
});

test("typed arrays and arrays of numbers keep their types and values", async () => {
  const values = [
    new Float32Array([0.5]),
    new BigInt64Array([-1n]),
    new Int16Array([1, 2, 3]).subarray(1),
    [1, -0],
    [2 ** 31],
  ];
  expect(await reduced({}, [values])).toEqual(values);
});

describe("iterate", () => {
  const start = { map: (n: number, emit: api.Emit) => emit("n", n) };
  const double = {
    map([key, n]: [string, number], emit: api.Emit, context: api.Context) {
      context.count("sum", n);
      emit(key, 2 * n);
    },
  };

  test("gives until the counters of one round, whose steps may be several", async () => {
    const seen: number[][] = [];
    const until = (counters: Record<string, number>) => seen.push([counters.sum, counters.never]) === 2;
    const job = chain(start, iterate(chain(double, double), { max: 9, until }), iterate(double, { max: 2 }));
    expect(await testJob(job, [1])).toEqual([["n", 64]]);
    expect(seen).toEqual([
      [3, 0],
      [12, 0],
    ]);
  });

  test.for<[string, unknown]>([
    ["a step that reads the input must come first", iterate(double, { max: 1 })],
    ["the max of iterate must be a whole number", chain(start, iterate(double, { until: () => true }))],
    ['no option "untill"', chain(start, iterate(double, { max: 1, untill() {} }))],
    ["inside another", chain(start, iterate(iterate(double, { max: 1 }), { max: 1 }))],
    ['a chain has no property "reducers"', { ...chain(start, double), reducers: 3 }],
  ])("is refused with: %s", async ([message, job]) => {
    await expect(testJob(job, [1])).rejects.toThrow(message);
  });
});

describe("testJob", () => {
  const map = (line: string, emit: api.Emit, { file, offset, data }: api.Context) => emit(line, [file, offset, data]);

  test("takes several files", async () => {
    expect(await testJob({ map }, { "b.txt": ["x"], "a.txt": ["y", "x"] }, { data: 7 })).toEqual([
      ["x", ["b.txt", 0, 7]],
      ["x", ["a.txt", 1, 7]],
      ["y", ["a.txt", 0, 7]],
    ]);
  });

  test("takes named inputs, in the job's order", async () => {
    const job = { inputs: { users: { map }, hits: { map } }, reduce: first.of(0) };
    expect(await testJob(job, { hits: { "a.log": ["x", "y"] }, users: ["x"] })).toEqual([
      ["x", "users"],
      ["y", "a.log"],
    ]);
    await expect(testJob(job, { users: [] })).rejects.toThrow("Add { hits: […] }");
    await expect(testJob(job, { users: [], hit: [] })).rejects.toThrow('no input "hit"');
    await expect(testJob({ ...job, map }, {})).rejects.toThrow("map belongs in each of them");
  });
});

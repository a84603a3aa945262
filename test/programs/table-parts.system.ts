// A table that mapfold has written in several parts has its header on the first alone, and must be read back whole.
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { cli, type Files, filesIn, mapfold } from "../helpers.ts";

function parts(texts: string[], folder = "out"): Files {
  return Object.fromEntries(texts.map((text, index) => [`${folder}/part-r-${String(index).padStart(5, "0")}`, text]));
}

const TABLE = parts(["sex,n\nf,1\n", "m,2\nf,3\n", "", "f,4\n"]);

test.each(["sort --by n:num", "dedupe --by n", "sort --by n:num --compress gzip"])(
  "group reads what %s wrote",
  (job) => {
    // Without their header, these rows look like an application's log.
    const rows = Array.from({ length: 3000 }, (_, n) => `2024-03-01 10:00:00,${n % 3 ? "f" : "m"},${n},"a,\nb"\n`);
    const { cwd } = cli(`${job} --reducers 3 -o out t.csv`, { "t.csv": `time,sex,n,note\n${rows.join("")}` });
    expect(Object.values(filesIn(`${cwd}/out`)).filter(Boolean)).toHaveLength(3);
    expect(mapfold(["group", "--by", "sex", "--split-size", "4K", "out"], { cwd })).toMatchObject({
      stdout: "f\t2000\nm\t1000\n",
      stderr: "",
    });
  },
);

test.each([
  ["filter --where sex=f out", "sex,n\nf,1\nf,3\nf,4\n"],
  ["sort --by n:desc out", "sex,n\nf,4\nf,3\nm,2\nf,1\n"],
  ["dedupe --by sex out", "sex,n\nf,1\nm,2\n"],
  ["group --by 1 --format csv 'out/part-*'", "f\t3\nm\t1\n"],
  ["run --format csv --map 'emit(record.sex, +record.n)' --reduce sum out", "f\t8\nm\t2\n"],
])("%s", (command, stdout) => {
  expect(cli(command, TABLE)).toMatchObject({ stdout, stderr: "" });
});

test("each named input of a job may be such a table", () => {
  const input = '{ fields: { sex: "text", n: "number" }, map: ({ sex, n }, emit) => emit(sex, n) }';
  const files = {
    ...TABLE,
    ...parts(["n,sex\n", "5,m\n"], "other"),
    "job.mjs": `export default { inputs: { a: ${input}, b: ${input} } };`,
  };
  expect(cli("run job.mjs --input b=other --input a=out", files).stdout).toBe("f\t1\nf\t3\nf\t4\nm\t2\nm\t5\n");
});

test("each folder goes by its own first part, among inputs of other formats", () => {
  const files = {
    ...parts(["sex,n\n", ...Array<string>(10).fill("f,1\n")]),
    "a.jsonl": '{"sex":"x","n":1,"age":2}\n',
    "b.csv": "n,sex\n100,m\n",
    "other/part-r-00000.gz": gzipSync("n;age;sex\n20;1;m\n"),
    "other/part-r-00001.gz": gzipSync("30;2;m\n"),
  };
  expect(cli("group --by sex --agg sum:n,sum:age out b.csv a.jsonl other", files).stdout).toBe(
    "f\t10\t0\nm\t150\t3\nx\t1\t2\n",
  );
});

test.each(["", "--as-is"])("parts with headers of their own go by those %s", (options) => {
  const files = parts(["sex,n\nf,1\n", "sex,n\nm,2\n", "N,age,Sex\n3,9,f\n"]);
  expect(cli(`group --by sex --agg sum:n ${options} out`, files)).toMatchObject({ stdout: "f\t4\nm\t2\n", stderr: "" });
});

test.each(["", "--no-header"])("parts without any header keep all their rows %s", (options) => {
  const files = parts(["f\t1\nf\t-\n", "f\t1\nm\t2\n"]);
  expect(cli(`group --by 1 --format tsv ${options} out`, files).stdout).toBe("f\t3\nm\t1\n");
});

test.each([
  ["the first part", ['name\tn\n"a"\t1\n', '"a"\t2\n'], "a\t2\n"],
  ["a later part", ["name\tn\n", 'b\t2\n"a ""x"""\t1\n'], 'a "x"\t1\nb\t1\n'],
])("tsv is read with quotes if %s shows them", (_, texts, stdout) => {
  expect(cli("group --by name --format tsv out", parts(texts)).stdout).toBe(stdout);
});

test("the cache does not hand back a later part that was read under another header", () => {
  const { cwd } = cli("group --by a --cache cache one", {
    ...parts(["a,b\n", "x,y\n"], "one"),
    ...parts(["b,a\n", "x,y\n"], "two"),
  });
  expect(mapfold(["group", "--by", "a", "--cache", "cache", "two"], { cwd }).stdout).toBe("y\t1\n");
});

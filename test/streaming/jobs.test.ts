// Streaming jobs that need no other program than Node.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, mapfold } from "../helpers.ts";
import { comparator, streaming } from "./job.ts";

const SCRIPTS = {
  "map.cjs": String.raw`for (const word of require("fs").readFileSync(0, "utf8").match(/\S+/g)) console.log(word + "\t1");
    console.error("reporter:counter:G,maps,1");`,
  "sum.cjs": String.raw`const sums = new Map();
    for (const [, word, count] of require("fs").readFileSync(0, "utf8").matchAll(/(.*)\t(.*)/g))
      sums.set(word, (sums.get(word) ?? 0) + Number(count));
    for (const pair of sums) console.log(pair.join("\t"));`,
  "fail.cjs": 'console.error("no luck"); process.exitCode = 3;',
};
const node = (script: string) => `'${process.execPath}' ${script}`;

test("a mapper, a combiner and a reducer count words", () => {
  const args = ["-mapper", node("map.cjs"), "-combiner", node("sum.cjs"), "-reducer", node("sum.cjs")];
  const { text, stderr } = streaming({ ...SCRIPTS, "in/a": "b a b\n", "in/b": "é b\n" }, args);
  expect(text).toBe("a\t1\nb\t3\né\t1\n");
  expect(stderr).toContain("\tmaps=2\n");
});

test("a mapper that fails shows its stderr and leaves no output", () => {
  const { cwd, stderr } = streaming({ ...SCRIPTS, "in/a": "" }, ["-mapper", node("fail.cjs"), "--attempts", "1"], 1);
  expect(stderr).toContain("failed with code 3\nThe end of its stderr:\n  no luck\n");
  expect(existsSync(join(cwd, "out"))).toBe(false);
});

test.each([
  ["-mapper com.example.Mapper", "com.example.Mapper is a Java class"],
  ["-mapper no-such-program", "no-such-program is not among"],
  ["-mapper in/a", "in/a is not executable"],
  ["-inputformat SequenceFileInputFormat", "input format SequenceFileInputFormat is not supported"],
  ["-partitioner org.apache.hadoop.mapred.lib.TotalOrderPartitioner", "TotalOrderPartitioner is not supported"],
  ["-io TypedBytes", "typedbytes is not supported"],
  ["-archives a.zip", "-archives is not supported"],
  ["-D mapred.max.map.failures.percent=5", "mapreduce.map.failures.maxpercent=5 is not supported"],
  ["-D mapreduce.job.map.class=a.B", "mapreduce.job.map.class=a.B is not supported"],
  [comparator("-k1,1f").join(" "), 'can\'t have "-k1,1f"'],
  ["-input hdfs://name/in", "is not on this machine"],
  ["-file gone.py", '"gone.py" does not exist'],
  ["-maper cat", "Did you mean -mapper?"],
])("%s is refused by name", (args, message) => {
  const { stderr, cwd } = streaming("a\n", args.split(" "), 1);
  expect(stderr).toContain(message);
  expect(existsSync(join(cwd, "out"))).toBe(false);
});

test("the command's help lists streaming", () => {
  expect(mapfold(["--help"], { cwd: folderWith() }).stdout).toContain("mapfold streaming");
});

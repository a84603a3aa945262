import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { filesIn, folderWith, mapfold, wordsOf } from "../helpers.ts";
import { property } from "../property.ts";
import { asLines, settings, shell, streaming } from "./job.ts";

/** A job that writes the values of these variables, a line each. */
const printing = (names: string) => ["-mapper", `printenv ${names}`, "-reducer", "NONE", "-io", "keyonlytext"];
const conf = (...properties: string[]) => `<configuration>${properties.join("\n")}</configuration>`;
const set = (name: string, value: string, more = "") =>
  `<property><name> ${name} </name><value>${value}</value>${more}</property>`;

describe("-conf", () => {
  test("later files win unless a setting is final, and -D wins over all", () => {
    const final = "<final>true</final>";
    const files = {
      "in/a": "",
      "1.xml": `\ufeff<?xml version="1.0"?><!-- c -->${conf(set("a", "1"), set("mapred.job.name", "1", final), set("c", "1", final))}`,
      "2.xml": conf(
        set("a", " &lt;&#233;<![CDATA[&]]>"),
        set("mapreduce.job.name", "2"),
        '<property name="d" value="${c}"/>',
      ),
    };
    const args = ["-Dc=3", "-conf", "1.xml", "-conf", "2.xml", ...printing("a mapreduce_job_name c d")];
    expect(streaming(files, args).text).toBe(" <é&\n1\n3\n3\n");
  });

  test.each([
    ["<configuration><property>", "c.xml is not well-formed XML"],
    ["", "c.xml is not well-formed XML"],
    [`<!DOCTYPE c [<!ENTITY e SYSTEM "in/a">]>${conf(set("a", "&e;"))}`, "c.xml is not well-formed XML"],
    ["<project/>", "needs <configuration>"],
    [conf("<property><value>1</value></property>"), "has no <name>"],
    [conf('<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="b.xml"/>'), "XInclude"],
    [conf(set("mapreduce.job.map.class", "a.B")), "a.B is not supported"],
  ])("%j is refused", (xml, message) => {
    expect(streaming({ "in/a": "", "c.xml": xml }, ["-conf", "c.xml"], 1).stderr).toContain(message);
  });
});

test("references in settings are expanded", () => {
  const values = {
    a: "${b}/${user.name}/${none}",
    b: "${c${mapred.reduce.tasks}}",
    c0: "deep",
    d: "${env.SET} ${env.EMPTY:-x} ${env.EMPTY-y}${env.UNSET-z} $& ${env.UNSET}",
    e: "${e}!",
    "mapreduce.job.name": "job of ${user.name}",
  };
  const env = { HADOOP_USER_NAME: "ann", SET: "s", EMPTY: "" };
  expect(streaming("", [...settings(values), ...printing("a d e mapred_job_name")], 0, env).text).toBe(
    "deep/ann/${none}\ns x z $& ${env.UNSET}\n${e}!\njob of ann\n",
  );
  expect(streaming("a\n", settings({ n: 3, "mapreduce.job.reduces": "${n}" })).parts).toHaveLength(3);
  expect(streaming("", settings({ a: "${b}${b}", b: "${a}" }), 1).stderr).toContain("go in a circle");
});

test("a command learns the job's name, user and input", () => {
  const names = "mapreduce_job_name mapreduce_job_user_name user_name mapreduce_input_fileinputformat_inputdir";
  const args = ["-input", "in,{b,c}", ...printing(names)];
  const { cwd, parts } = streaming({ "in/a": "", b: "" }, args, 0, { HADOOP_USER_NAME: "ann" });
  expect(parts[0]).toBe(`streaming\nann\nann\nfile:${cwd}/in,file:${cwd}/{b\\,c}\n`);
});

test("a list of inputs that is too long for a variable does not stop the job", () => {
  const name = "n".repeat(200);
  const args = ["-input", ...Array<string>(1000).fill(name), "-inputformat", "CombineTextInputFormat"];
  expect(streaming({ [name]: "a\n" }, [...args, "-mapper", "grep -c a"]).text).toBe("1000\t\n");
});

test("file: URIs are decoded, unless the name has the escape itself", () => {
  const cwd = folderWith({ "a b/é": "1\n", "c%20d/x": "2\n", "e%/x": "3\n", "m n.sh": "#!/bin/sh\ncat\n" });
  const inputs = ["a%20b/%C3%A9", "c%20d/*", "e%"].map((name) => `file://${cwd}/${name}`);
  const rest = `-files file:${cwd}/m%20n.sh#m -mapper m -output file://${cwd}/o%20ut`;
  mapfold(["streaming", "-input", ...inputs, ...wordsOf(rest)], { cwd });
  expect(filesIn(join(cwd, "o ut"))["part-00000"]).toBe("1\t\n2\t\n3\t\n");
});

test("a job reads the .deflate parts of another, empty ones too", () => {
  const cwd = folderWith({ in: "b\t1\na\t2\n" });
  const first = "-D mapred.output.compress=true -input in -output mid -mapper cat -numReduceTasks 3";
  mapfold(["streaming", ...wordsOf(first)], { cwd });
  mapfold(wordsOf("streaming -input mid -output out -mapper cat"), { cwd });
  expect(filesIn(join(cwd, "out"))["part-00000"]).toBe("a\t2\nb\t1\n");
});

test("counter groups with dots stay apart, and stderr's lines end at CR too", () => {
  const mapper = shell(
    String.raw`printf "10%%\rreporter:counter:a.b,c,1\r" >&2; sleep 0.2; printf "\nreporter:counter:a,b.c,2\r\nend\r" >&2`,
  );
  const { cwd, stderr } = streaming("", ["-mapper", mapper, "--stats", "stats.json"]);
  expect(stderr).toMatch(/^10%\nend\nCounters: 8\n[^]*\n\ta\n\t\tb\.c=2\n\ta\.b\n\t\tc=1\n$/);
  const { counterGroups, userCounters } = JSON.parse(readFileSync(join(cwd, "stats.json"), "utf8"));
  expect([counterGroups, userCounters]).toEqual([{ a: { "b.c": 2 }, "a.b": { c: 1 } }, { "a.b.c": 3 }]);
});

describe("CombineTextInputFormat", () => {
  const COMBINE = ["-inputformat", "org.apache.hadoop.mapred.lib.CombineTextInputFormat"];
  const MAP_ONLY = ["-mapper", "cat", "-reducer", "NONE"];

  test("one task gets all files, with the offsets within each", () => {
    const files = { "in/a": "a\nb", "in/b": "", "in/c.gz": gzipSync("c\nd\n"), "in/d": "\ufeffe\n" };
    expect(streaming(files, [...COMBINE, ...MAP_ONLY]).parts).toEqual(["0\ta\n2\tb\n0\tc\n2\td\n0\te\n"]);
  });

  test("a task is full at the greatest size of a split", () => {
    const files = Object.fromEntries([1, 2, 3, 4, 5].map((number) => [`in/${number}`, `${number}\tv\n`]));
    const options = settings({ "mapred.max.split.size": 8, "stream.map.input.ignoreKey": true });
    const { parts } = streaming(files, [...COMBINE, ...MAP_ONLY, ...options]);
    expect(parts).toEqual(["1\tv\n2\tv\n", "3\tv\n4\tv\n", "5\tv\n"]);
  });

  const file = fc.array(fc.stringMatching(/^[ab]{0,9}$/), { maxLength: 8 });
  property(
    "each record is read once, at any size of split",
    12,
    fc.tuple(
      fc.array(file, { minLength: 1, maxLength: 6 }),
      fc.integer({ min: 4, max: 50 }),
      fc.constantFrom("\n", "<=>"),
    ),
    ([files, size, end]) => {
      const contents = files.map((records, index) => [`in/${index}`, records.map((record) => record + end).join("")]);
      const options = settings({ "mapred.max.split.size": size, "textinputformat.record.delimiter": end.trim() });
      const expected = files.flatMap((records) =>
        records.map((record, index) => [records.slice(0, index).join("").length + index * end.length, record] as const),
      );
      expect(streaming(Object.fromEntries(contents), [...COMBINE, ...options]).text).toBe(
        asLines(expected.sort(([a], [b]) => a - b).map((pair) => pair.join("\t"))),
      );
    },
  );
});

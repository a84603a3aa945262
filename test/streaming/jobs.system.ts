import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { ROOT } from "../helpers.ts";
import { asLines, comparator, KEY_FIELD_PARTITIONER, settings, shell, streaming } from "./job.ts";

const CAT = ["-mapper", "cat"];

describe("the protocol", () => {
  test("the Python example counts words", () => {
    const [mapper, reducer] = ["mapper", "reducer"].map((name) => join(ROOT, `examples/streaming/${name}.py`));
    const { text } = streaming("b a\tb\n\n é b\n", ["-mapper", mapper, "-combiner", reducer, "-reducer", reducer]);
    expect(text).toBe("a\t1\nb\t3\né\t1\n");
  });

  test("each pipe has its own separator and key count", () => {
    const args = settings({
      "stream.map.output.field.separator": "::",
      "stream.num.map.output.key.fields": 2,
      "stream.reduce.input.field.separator": "=>",
      "stream.reduce.output.field.separator": ":",
      "mapred.textoutputformat.separator": "|",
    });
    expect(streaming("b:x::1::v::w\na::2\n", [...args, ...CAT, "-reducer", "cat"]).text).toBe("a|:2=>\nb|x::1=>v::w\n");
  });

  test("output is cut at any line end, and any bytes pass", () => {
    const { cwd } = streaming("", [
      "-mapper",
      String.raw`printf a\r\n\377\000\rb\n\nc`,
      "-reducer",
      "NONE",
      "-numReduceTasks",
      "3",
    ]);
    expect(readFileSync(join(cwd, "out/part-00000"), "latin1")).toBe("a\t\n\xff\0\t\nb\t\n\t\nc\t\n");
  });

  test("a command is cut into words without a shell", () => {
    expect(streaming("", ["-mapper", `printf [%s] -F',' "a  b" '' $HOME|*`]).text).toBe("[-F][,][a  b][$HOME|*]\t\n");
  });

  test("lines longer than every buffer pass whole", () => {
    const lines = ["a\t1", `${"k".repeat(300_000)}\t${"v".repeat(700_000)}`, "z\t2"];
    const { text } = streaming(asLines(lines.toReversed()), [...CAT, "-combiner", "cat", "-reducer", "cat"]);
    expect(text === asLines(lines)).toBe(true);
  });

  test("a secondary sort spills, combines, keeps input order and holds the memory cap", () => {
    const rows = Array.from(
      { length: 400_000 },
      (_, row) => [`user${(row * 7919) % 101}`, (row * 31) % 997, row] as const,
    );
    const args = [
      ...settings({
        "stream.num.map.output.key.fields": 2,
        "stream.num.reduce.output.key.fields": 2,
        "mapred.text.key.partitioner.options": "-k1,1",
      }),
      ...comparator("-k1,1 -k2,2nr"),
      ...KEY_FIELD_PARTITIONER,
      ..."-combiner cat -reducer cat -numReduceTasks 2 --memory 256M -j2 --split-size 4M --stats stats.json".split(" "),
    ];
    const { parts, cwd } = streaming(asLines(rows.map((row) => row.join("\t"))), [...CAT, ...args]);
    const partOf = (user: string) => Buffer.from(user).reduce((sum, byte) => sum + byte) % 2;
    rows.sort((a, b) => (a[0] === b[0] ? b[1] - a[1] : a[0] < b[0] ? -1 : 1));
    const expected = [0, 1].map((part) =>
      asLines(rows.filter(([user]) => partOf(user) === part).map((row) => row.join("\t"))),
    );
    expect(parts.map((part, index) => part === expected[index])).toEqual([true, true]);
    const { counters, peakRssBytes } = JSON.parse(readFileSync(join(cwd, "stats.json"), "utf8"));
    expect(counters.spills).toBeGreaterThan(2);
    expect(peakRssBytes).toBeLessThan(256 * 2 ** 20);
  });

  test("reporter lines count, and others are passed on", () => {
    const mapper = shell("printf %s\\\\n R:counter:G,n,5 R:counter:G,n,-2 R:status:fine R:counter:G,n plain >&2");
    const { stderr } = streaming("", ["-D", "stream.stderr.reporter.prefix=R:", "-mapper", mapper]);
    expect(stderr).toMatch(/^mapfold: can't read the reporter line: R:counter:G,n\nplain\nCounters: 7\n[^]*\t\tn=3\n$/);
  });
});

describe("inputs", () => {
  const files = { "in/a": "a\n", "in/b": "b\n", "in/_c": "c\n", "in/.d": "d\n", "in/sub/e": "e\n", "other/f": "f\n" };
  const folders = "mapreduce.input.fileinputformat.input.dir";
  test.each([
    ["abe", ["-D", "mapred.input.dir.recursive=true"]],
    ["ab", ["-D", `${folders}.nonrecursive.ignore.subdirs=true`]],
    ["abe", ["-input", "in/*"]],
    ["aabff", ["-input", "in/{a,b},other", "file:in/a", "-input", "other/[^a]"]],
  ])("reads %s for %j", (letters, args) => {
    expect(streaming(files, [...args, ...CAT]).text.replaceAll("\t\n", "")).toBe(letters);
  });

  test.each([
    [/Not a file: file:\S+in\/sub\n/, []],
    [/does not exist: \S+_c.*\nInput Pattern \S+x\* matches 0 files/, ["-input", "in/_c,x*"]],
  ])("refuses with %s", (message, args) => {
    expect(streaming(files, [...args, ...CAT], 5).stderr).toMatch(message);
  });

  test("a folder without files gives empty parts", () => {
    expect(streaming({ "in/_SUCCESS": "" }, [...CAT, "-reducer", "cat", "-numReduceTasks", "2"]).parts).toEqual([
      "",
      "",
    ]);
  });

  test("each split has a process and a part, numbered from the longest", () => {
    const mapper = shell(
      "echo ${map_input_file##*/} $mapreduce_map_input_start $map_input_length $mapred_task_partition $(cat)",
    );
    const { parts } = streaming({ "in/a": "1\n", "in/b": "22\n33\n44\n55\n66\n" }, [
      "-D",
      "mapred.map.tasks=2",
      "-mapper",
      mapper,
      "-reducer",
      "NONE",
    ]);
    expect(parts).toEqual(["b 0 8 0 22 33 44\t\n", "b 8 7 1 55 66\t\n", "a 0 2 2 1\t\n"]);
  });

  test("NLineInputFormat gives each line to one task", () => {
    const mapper = shell('echo "[$(cat)]"');
    const { text } = streaming("\nb\r\nc\rd", [
      "-inputformat",
      "org.apache.hadoop.mapred.lib.NLineInputFormat",
      "-mapper",
      mapper,
    ]);
    expect(text).toBe("[0\t]\n[1\tb]\n[4\tc]\n[6\td]\n");
  });

  test("KeyValueTextInputFormat cuts at the separator's first character", () => {
    const args = ["-inputformat", "KeyValueTextInputFormat", "-jobconf", "key.value.separator.in.input.line=::"];
    expect(streaming("z\na::b\n", args).text).toBe("a\t:b\nz\t\n");
  });
});

describe("outputs", () => {
  test("-lazyOutput leaves out empty parts, and gzip adds its suffix", () => {
    const args = settings({
      "mapred.output.compress": true,
      "mapred.output.compression.codec": "org.apache.hadoop.io.compress.GzipCodec",
    });
    const { files, cwd } = streaming("a\n", [...args, ...CAT, "-numReduceTasks", "3", "-lazyOutput"]);
    expect(Object.keys(files).sort()).toEqual(["_SUCCESS", "part-00002.gz"]);
    expect(String(gunzipSync(readFileSync(join(cwd, "out/part-00002.gz"))))).toBe("a\t\n");
  });

  test("files in the task's output folder join the result, and _SUCCESS can be left out", () => {
    const mapper = shell("cat > ${mapreduce_task_output_dir#file:}/side");
    const { files } = streaming("a\n", [
      "-D",
      "mapreduce.fileoutputcommitter.marksuccessfuljobs=false",
      "-mapper",
      mapper,
    ]);
    expect(files).toEqual({ "part-00000": "", side: "a\n" });
  });

  test("an existing folder is refused, unless --overwrite", () => {
    const files = { "in/a": "new\n", "out/part-00007": "old\n" };
    expect(streaming(files, CAT, 5).stderr).toMatch(/Output directory file:\S+ already exists/);
    expect(streaming(files, [...CAT, "--overwrite"]).parts).toEqual(["new\t\n"]);
  });
});

describe("the commands' surroundings", () => {
  test("shipped files are in the working folder, and need not be executable", () => {
    const files = {
      "in/a": "",
      "bin/map.sh": "#!/bin/sh\nls; cat words more/x\n",
      "list.txt": "one\n",
      "lib/x": "two\n",
    };
    const { text, cwd } = streaming(
      files,
      "-files list.txt#words -cacheFile lib#more -file bin/map.sh -mapper bin/map.sh -reducer NONE".split(" "),
    );
    expect(text).toBe("map.sh\t\nmore\t\nwords\t\none\t\ntwo\t\n");
    expect(statSync(join(cwd, "bin/map.sh")).mode & 0o111).toBe(0);
    expect(existsSync(join(cwd, "lib/x"))).toBe(true);
  });

  test("the environment has the settings, the task and -cmdenv", () => {
    const args = [
      "-Dmy.own-name=a=b",
      "-D",
      "mapreduce.job.name=n",
      "-D",
      "mapreduce.map.memory.mb=1",
      "-cmdenv",
      "WORDS=x y",
      "-mapper",
      "env",
    ];
    const { text, cwd } = streaming("", args, 0, { WORDS: "parent", INHERITED: "yes" });
    const folder = realpathSync(cwd);
    const lines = [
      "my_own_name=a=b",
      "mapred_job_name=n",
      "WORDS=x y",
      "INHERITED=yes",
      "mapred_reduce_tasks=1",
      "mapreduce_job_maps=1",
    ];
    for (const line of [...lines, `mapred_output_dir=file:${folder}/out`, `map_input_file=file:${folder}/in/a`])
      expect(text.split("\t\n")).toContain(line);
    expect(text).toMatch(/^mapred_task_id=attempt_local\d+_0001_m_000000_0\t$/m);
  });
});

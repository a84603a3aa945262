import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { page } from "../cli/manual.ts";
import { cli, folderWith, ROOT } from "../helpers.ts";
import { shell, works } from "../shell.ts";
import { hdfsWith } from "./hdfs.ts";

const SET_UP = 'set -e; export HADOOP_USER_NAME=ann; eval "$(mapfold hadoop-env fs)";';

test.runIf(works("python3 -V"))("the manual's script runs", () => {
  const cwd = folderWith();
  symlinkSync(join(ROOT, "examples"), join(cwd, "examples"));
  const { stdout } = shell(`set -e; ${/```sh\n([^]*?)```/.exec(page("hadoop-commands.md"))![1]}`, cwd);
  expect(stdout).toMatch(/^A\t2\nThe\t3\n[^]*\nthe\t10\na\t7\nand\t4\n$/);
});

test("the commands of mrjob's runner work, with the program and the jar found as it finds them", () => {
  const cwd = folderWith({ in: "b\na\n", "job.sh": 'cat; echo "reporter:counter:g,n,2" >&2' });
  const { stdout, stderr } = shell(
    `${SET_UP} hadoop=$HADOOP_HOME/bin/hadoop; tmp=hdfs:///user/ann/tmp/mrjob/job
    $hadoop version | sed 1q
    jar=$(find "$HADOOP_HOME" -name 'hadoop*streaming*.jar'); basename "$jar"
    $hadoop fs -mkdir -p $tmp/files/wd
    $hadoop fs -put "$PWD/job.sh" $tmp/files/wd/job.sh
    $hadoop fs -put - $tmp/files/in < in
    $hadoop jar "$jar" -files $tmp/files/wd/job.sh#step.sh -input $tmp/files/in -output $tmp/output \\
      -mapper '/bin/sh -e step.sh' -reducer cat
    $hadoop fs -ls -R $tmp/output | awk '{ print $NF }'
    $hadoop fs -cat $tmp/output/part-00000
    $hadoop fs -rm -R -f -skipTrash $tmp`,
    cwd,
  );
  const tmp = "hdfs:///user/ann/tmp/mrjob/job";
  expect(stdout).toBe(
    `Hadoop 3.4.2\nhadoop-streaming-3.4.2.jar\n${tmp}/output/_SUCCESS\n${tmp}/output/part-00000\na\t\nb\t\nDeleted ${tmp}\n`,
  );
  expect(stderr).toMatch(/^[\d-]+ [\d:]+,\d{3} INFO mapreduce\.Job: Counters: 7\n(\t.*\n)+/);
  expect(stderr).toContain("\tg\n\t\tn=2\n");
  expect(stderr).toContain(`INFO streaming.StreamJob: Output directory: ${tmp}/output\n`);
});

test("a job's plain paths are in HDFS, and it sees them as URIs", () => {
  const mapper = "-mapper 'printenv mapreduce_map_input_file mapred_output_dir' -reducer NONE";
  const cwd = folderWith({ "fs/user/ann/in/a": "", "in/b": "" });
  const { stdout } = shell(
    `${SET_UP} mapred streaming -input 'i*' -output /out ${mapper}; hdfs dfs -getmerge /out /dev/stdout | cat
    mapred streaming -fs local -input in -output out ${mapper}; cat out/part-00000`,
    cwd,
  );
  expect(stdout.trim().split("\t\n")).toEqual([
    "hdfs://localhost:9000/user/ann/in/a",
    "hdfs://localhost:9000/out",
    `file:${cwd}/in/b`,
    `file:${cwd}/out`,
  ]);
});

test.each(["a b", "it's", '$(touch run)`touch run`"', "new\nline\n", "back\\", "*", "a:b!é", "~"])(
  "hadoop-env keeps the folder's name %j as text",
  (name) => {
    const cwd = folderWith({ name: `${name}.` });
    shell('name=$(cat name); eval "$(mapfold hadoop-env "${name%.}")"; cd /; hadoop fs -touchz /made', cwd);
    expect(readdirSync(cwd).sort()).toEqual([name, "name"].sort());
    expect(readdirSync(join(cwd, name))).toEqual(["made"]);
  },
);

test("mapfold's own commands read and write hdfs: paths", () => {
  const { run, files } = hdfsWith({ "fs/in/a": "x\n", "fs/in/b": "y\n", local: "x\n" });
  run("wordcount hdfs://host:9000/in/* local -o hdfs:///to/out");
  expect(files()["fs/to/out/part-r-00000"]).toBe("x\t2\ny\t1\n");
  expect(run("sort hdfs:///none", 1).stderr).toContain("can't read hdfs:///none");
});

test("a lookup table may be in HDFS, and is not written over", () => {
  const { run } = hdfsWith({ "fs/t.csv": "k,v\n1,one\n", "fs/in.csv": "k,n\n1,2\n" });
  const command = "group --by v --lookup hdfs:///t.csv --on k hdfs:///in.csv";
  expect(run(command).stdout).toBe("one\t1\n");
  expect(run(`${command} --stats fs/t.csv`, 2).stderr).toContain("fs/t.csv");
});

test.each([
  "sort hdfs:///in",
  "sort hdfs:///*/link/*",
  "sort hdfs:///{..,x}/out",
  "sort local -o hdfs:///in/link/new",
  "sort local -o hdfs:///../new",
  "hadoop streaming -input /in/* -output /new",
  "hadoop streaming -input file:local -output ../../../new",
  "streaming -input local -output new -files hdfs:///in",
])("%s does not leave the folder", (command) => {
  const { cwd, run } = hdfsWith({ "fs/in/a": "", "out/secret": "", local: "x\n" });
  symlinkSync(join(cwd, "out"), join(cwd, "fs/in/link"));
  expect(run(command.replace("file:", `file:${cwd}/`), 1).stderr).toMatch(/leads out of|is a symbolic link/);
  expect(["new", "out/new", "fs/new"].filter((name) => existsSync(join(cwd, name)))).toEqual([]);
});

test.each([
  ["hadoop namenode -format", 1, '"namenode" is not supported'],
  ["hadoop jar examples.jar wordcount", 1, "examples.jar is not supported"],
  ["hadoop jar hadoop-streaming.jar -input /none -output /out", 5, "does not exist: hdfs://localhost:9000/none"],
  ["hadoop jar hadoop-streaming.jar -input /a -output /a", 5, "hdfs://localhost:9000/a already exists"],
  ["hadoop fs -chown ann /a", 255, "-chown: Unknown command"],
  ["sort hdfs:///a -o hdfs:///", 1, "the root"],
  ["hadoop-env", 2, "one folder"],
])("%s is refused", (command, status, message) => {
  expect(hdfsWith({ "fs/a": "" }).run(command, status).stderr).toContain(message);
});

test("without a folder for HDFS, only relative paths and file: URIs are local", () => {
  const env = { MAPFOLD_HDFS: "" };
  expect(cli("hadoop fs -cat a", { a: "x" }, { env }).stdout).toBe("x");
  expect(cli(`hadoop fs -ls '${ROOT}'`, {}, { env, status: 1 }).stderr).toContain("hadoop-env");
});

test("a copy that is interrupted leaves nothing, and a closed stdout ends -cat", () => {
  const cwd = folderWith({ "fs/big": "x\n".repeat(2_000_000) });
  const { stdout, stderr } = shell(
    `${SET_UP} set +e; mkfifo pipe; hadoop fs -put - /new < pipe & exec 3> pipe; echo part >&3
    until ls -A fs | grep -q COPYING; do sleep 0.05; done
    kill $!; wait $!; echo $?; ls -A fs; hadoop fs -cat /big | head -1`,
    cwd,
    1,
  );
  expect(stdout).toBe("143\nbig\nx\n");
  expect(stderr).toContain("cat: Unable to write to output stream.\n");
});

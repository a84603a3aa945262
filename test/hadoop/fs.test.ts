import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { hdfsWith } from "./hdfs.ts";

const FILES = { "fs/a": "1\n", "fs/e": "", "fs/d/.h": "h", "fs/d/x": "22\n", "fs/d/s/y": "333\n", local: "L" };
const MISSING = "No such file or directory";

test.each([
  ["-ls -C /d", "/d/.h\n/d/s\n/d/x\n"],
  [
    "-ls -C -R hdfs://host:9000/d/",
    ["d/.h", "d/s", "d/s/y", "d/x"].map((name) => `hdfs://host:9000/${name}\n`).join(""),
  ],
  ["-ls -C -S -r /d", "/d/s\n/d/.h\n/d/x\n"],
  ["-ls -C -d hdfs:///d/* /{a,e}", "hdfs:///d/.h\nhdfs:///d/s\nhdfs:///d/x\n/a\n/e\n"],
  ["-ls", ""],
  ["-du /d", "1  1  /d/.h\n4  4  /d/s\n3  3  /d/x\n"],
  ["-dus /", "dus: DEPRECATED: Please use 'du -s' instead.\n10  10  /\n"],
  ["-D dfs.replication=1 -cat /a /d/*/y ../../d/x file:~/local", "1\n333\n22\nL"],
  ["-test -e /e", ""],
  ["-test -d /d", ""],
  ["-test -z /e", ""],
  ["-rm -f /none /no*", ""],
  ["-mkdir -p /d", ""],
])("%s prints what Hadoop does", async (command, shown) => {
  expect(await hdfsWith(FILES).fs(command)).toEqual({ status: 0, shown });
});

test("a long listing has Hadoop's columns", async () => {
  const { shown } = await hdfsWith({ "fs/d/a": "", "fs/k": "k".repeat(1536) }).fs("-ls -h /");
  expect(shown).toMatch(
    /^Found 2 items\ndrw[-rwx]{7} {3}- ann supergroup {10}0 TIME \/d\n-rw[-rwx]{7} {3}1 ann supergroup {6}1\.5 K TIME \/k\n$/,
  );
});

test("-text unpacks, and -head and -tail give a KiB", async () => {
  const long = "a".repeat(1024) + "b".repeat(1024);
  const { fs } = hdfsWith({
    "fs/p/0.gz": gzipSync("g\n"),
    "fs/p/1.deflate": deflateSync("d\n"),
    "fs/p/2": "",
    "fs/p/3": "plain",
    "fs/seq": "SEQ\x06",
    "fs/long": long,
  });
  expect(await fs("-text /p/*")).toEqual({ status: 0, shown: "g\nd\nplain" });
  expect(await fs("-text /seq")).toEqual({ status: 1, shown: expect.stringContaining("SequenceFiles") });
  expect((await fs("-head /long")).shown).toBe("a".repeat(1024));
  expect((await fs("-tail /long")).shown).toBe("b".repeat(1024));
});

const without = (...names: string[]) => Object.fromEntries(names.map((name) => [name, undefined]));
const treeAt = (path: string) => ({ [`${path}/.h`]: "h", [`${path}/x`]: "22\n", [`${path}/s/y`]: "333\n" });
const NO_TREE = without(...Object.keys(treeAt("fs/d")));

test.each([
  ["-put ~/local /d", { "fs/d/local": "L" }],
  ["-put ~/local", { "fs/user/ann/local": "L" }],
  ["-copyFromLocal -f ~/loc* /a", { "fs/a": "L" }],
  ["-get /d ~/got", treeAt("got")],
  ["-copyToLocal -p /a /e ~", { a: "1\n", e: "" }],
  ["-cp /d mine", treeAt("fs/user/ann/mine")],
  ["-mv /d /new", { ...NO_TREE, ...treeAt("fs/new") }],
  ["-mv /a /e /d/s", { ...without("fs/a", "fs/e"), "fs/d/s/a": "1\n", "fs/d/s/e": "" }],
  ["-getmerge /d /a ~/local", { local: "h22\n1\n" }],
  ["-getmerge -nl /e /d ~/new/all", { "new/all": "\nh\n22\n\n" }],
  ["-getmerge -nl -skip-empty-file /e /a ~/local", { local: "1\n\n" }],
  ["-touchz /e /z", { "fs/z": "" }],
  ["-rm -R -f -skipTrash hdfs:///d", NO_TREE],
  ["-rmr /d /a", { ...NO_TREE, ...without("fs/a") }],
])("%s changes just these files", async (command, changes) => {
  const { fs, files } = hdfsWith(FILES);
  expect((await fs(command)).status).toBe(0);
  expect(files()).toEqual({ ...FILES, ...changes });
});

test("folders are made and removed", async () => {
  const { fs } = hdfsWith(FILES);
  await fs("-mkdir -p /p/q/r /p/t");
  await fs("-rmdir /p/t");
  expect((await fs("-ls -C -R /p")).shown).toBe("/p/q\n/p/q/r\n");
  expect((await fs("-rm -r /p")).shown).toBe("Deleted /p\n");
});

test.each([
  ["-cat /none /a", `cat: \`/none': ${MISSING}\n1\n`],
  ["-ls /no*", `ls: \`/no*': ${MISSING}\n`],
  ["-cat /d", "cat: `/d': Is a directory\n"],
  ["-cat s3a://bucket/a", 'cat: No FileSystem for scheme "s3a"\n'],
  ["-mkdir /d", "mkdir: `/d': File exists\n"],
  ["-mkdir -p /a", "mkdir: `/a': Is not a directory\n"],
  ["-mkdir /q/r", `mkdir: \`hdfs://localhost:9000/q': ${MISSING}\n`],
  ["-mkdir -p /a/b/c", "mkdir: Parent path is not a directory: hdfs://localhost:9000/a\n"],
  ["-put ~/local /a", "put: `/a': File exists\n"],
  ["-put ~/local /q/", `put: \`/q/': ${MISSING}: \`hdfs://localhost:9000/q'\n`],
  ["-get /a ~/local", "get: `~/local': File exists\n"],
  ["-cp /a /e /none", `cp: \`/none': ${MISSING}\n`],
  ["-cp /a /d/x /e", "cp: `/e': Is not a directory\n"],
  ["-cp -f /a /a", "cp: `/a' to `/a': are identical\n"],
  ["-cp /d /d/s", "cp: `/d' to `/d/s/d': is a subdirectory of itself\n"],
  ["-mv /a /e", "mv: `/e': File exists\n"],
  ["-mv /d/x /d", "mv: `/d/x': File exists\n"],
  ["-mv /a file:~/moved", "mv: `/a': Does not match target filesystem\n"],
  ["-getmerge /a /none ~/local", `getmerge: \`/none': ${MISSING}\n`],
  ["-touchz /a", "touchz: `/a': Not a zero-length file\n"],
  ["-rm /d", "rm: `/d': Is a directory\n"],
  ["-rm -r /d/..", "rm: `/d/..': Input/output error\n"],
  ["-rmdir /d", "rmdir: `/d': Directory is not empty\n"],
  ["-test -e /none", ""],
  ["-test -s /e", ""],
  ["-test -f /d", ""],
  ["-test -e /no*", `test: \`/no*': ${MISSING}\n`],
])("%s fails, and changes nothing", async (command, shown) => {
  const { fs, files } = hdfsWith(FILES);
  expect(await fs(command)).toEqual({ status: 1, shown });
  expect(files()).toEqual(FILES);
});

test.each([
  ["-chmod 777 /a", "-chmod: Unknown command"],
  ["-tail -f /a", "-tail: Illegal option -f"],
  ["-rm -rf /d", "-rm: Illegal option -rf"],
  ["-rm -r /d ''", "-rm: Can not create a Path from an empty string"],
  ["-mkdir", "-mkdir: Not enough arguments: expected 1 but got 0"],
  ["-test -e /a /e", "-test: Too many arguments: expected 1 but got 2"],
  ["-test /a", "-test: No test flag given"],
  ["-Dfs.defaultFS=file:/// -rm /a", "-D fs.defaultFS=file:/// is not supported"],
])("%s is refused", async (command, message) => {
  const { fs, files } = hdfsWith(FILES);
  const { status, shown } = await fs(command);
  expect([status, shown.slice(0, message.length)]).toEqual([255, message]);
  expect(files()).toEqual(FILES);
});

test.each([
  "-cat /../out/secret",
  "-cat hdfs://host/d/../../out/secret",
  "-cat ../../../out/secret",
  "-cat /{..,d}/out/secret",
  "-cat /d/*/../../../out/secret",
  String.raw`-cat /\.\./out/secret`,
  "-cat /d/link/secret",
  "-cat /d/l*/secret",
  "-ls -R /",
  "-du -s /",
  "-get /d ~/got",
  "-getmerge /d/* ~/got",
  "-put ~/local /d/link",
  "-put -f ~/link /d",
  "-mv /a /d/link/a",
  "-mkdir -p /d/link/new",
  "-touchz /d/link/new",
  "-rm /d/link/*",
  "-rm -r /..",
])("%s does not leave the folder", async (command) => {
  const { cwd, fs, files } = hdfsWith({ ...FILES, "out/secret": "SECRET", "link/secret": "other" });
  symlinkSync(join(cwd, "out"), join(cwd, "fs/d/link"), "junction");
  const { status, shown } = await fs(command);
  expect([status, shown]).toEqual([1, expect.stringMatching(/leads out of|is a symbolic link/)]);
  expect(shown).not.toContain("SECRET");
  const outside = Object.entries(files()).filter(([name]) => /^out\/|^got.*secret/.test(name));
  expect(outside).toEqual([["out/secret", "SECRET"]]);
});

test("removing a folder leaves what its links point to", async () => {
  const { cwd, fs, files } = hdfsWith({ "fs/d/x": "", "out/kept": "k" });
  symlinkSync(join(cwd, "out"), join(cwd, "fs/d/link"), "junction");
  await fs("-rm -r /d");
  expect(files()).toEqual({ "out/kept": "k" });
});

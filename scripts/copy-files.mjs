// Adds the files that are not bundled to dist.
import { createHash } from "node:crypto";
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

for (const name of ["kernels.wasm", "kernels-arm64.wasm"]) cpSync(`src/kernels/generated/${name}`, `dist/${name}`);
// The driver ships as source: Spark compiles it when a job starts.
cpSync("src/spark/driver", "dist/spark", { recursive: true });

// What `mapfold hadoop-env` makes HADOOP_HOME. Scripts look for the streaming jar there, but nothing reads it.
for (const name of ["hadoop", "hdfs", "mapred"]) {
  cpSync("src/hadoop/launcher.sh", `dist/hadoop/bin/${name}`);
  chmodSync(`dist/hadoop/bin/${name}`, 0o755);
}
mkdirSync("dist/hadoop/share/hadoop/tools/lib", { recursive: true });
writeFileSync("dist/hadoop/share/hadoop/tools/lib/hadoop-streaming-3.4.2.jar", "");

// A cache holds only for the very code that filled it, which a version number would not tell from a changed copy.
const build = createHash("sha256");
for (const name of readdirSync("dist", { recursive: true }).sort())
  if (/\.(c?js|source|wasm)$/.test(name)) build.update(name).update(readFileSync(`dist/${name}`));
writeFileSync("dist/build-id", build.digest("hex"));

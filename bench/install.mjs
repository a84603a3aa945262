// Installs DuckDB and Polars under bench/, apart from the package's own dependencies.
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";

const npm = (args) => execSync(`npm ${args} --ignore-scripts`, { cwd: import.meta.dirname, stdio: "inherit" });

npm("ci");

// Polars' binary works on Node 20 but declares Node 22, so npm leaves it out unless it is asked for by name.
if (Number.parseInt(process.versions.node) < 22) {
  const { packages } = JSON.parse(readFileSync(new URL("package-lock.json", import.meta.url), "utf8"));
  const abi = { linux: "-gnu", win32: "-msvc" }[process.platform] ?? "";
  const binary = `nodejs-polars-${process.platform}-${process.arch}${abi}`;
  const { version } = packages["node_modules/nodejs-polars"];
  npm(`install --no-save ${binary}@${version}`);
}

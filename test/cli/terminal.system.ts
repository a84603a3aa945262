import { describe, expect, test } from "vitest";
import { folderWith } from "../helpers.ts";
import { HAS_TERMINAL, onTerminal, shell } from "../shell.ts";

describe.skipIf(!HAS_TERMINAL)("on a terminal", () => {
  const files = { "a.csv": "k\n\x1b[2J\x07\u009b\n" };

  test("group prints a table and a summary", () => {
    expect(onTerminal("group --by k a.csv", folderWith({ "a.csv": "k\nab\n" }))).toMatch(/k {3}count\nab {6}1\n.*\w/);
  });

  test.each([
    ["group -q --by k", 0],
    ["group -q --by k --output-format bars", 0],
    ["sort -q", 0],
    ["peek", 0],
    ["group -q --agg sum:k", 1],
  ])("%s shows control characters as escapes", (args, status) => {
    const shown = onTerminal(`${args} a.csv`, folderWith(files), status);
    expect(shown).toContain(String.raw`\x1b[2J\x07\x9b`);
    expect(shown).not.toMatch(/[^\P{Cc}\n]/u);
  });

  test("a table fits the terminal's width", () => {
    const cwd = folderWith({ "a.csv": `k\n${"ab".repeat(50)}\n` });
    const script = `script -qec 'stty cols 20; env -u COLUMNS "$NODE" "$CLI" group -q --by k a.csv' /dev/null`;
    expect(shell(script, cwd).stdout).toBe("k              count\r\nababab…ababab      1\r\n");
  });

  test("SIGHUP stops a job", () => {
    const cwd = folderWith({
      a: "a\n",
      "job.mjs": 'export default { map() { process.kill(process.pid, "SIGHUP"); for (;;); } };',
    });
    expect(onTerminal("run -q job.mjs a", cwd, 129)).toBe("");
  });

  test("a command without input does not wait for the keyboard", () => {
    expect(onTerminal("sort", folderWith(), 2)).toContain("name a file, or pipe something in");
  });
});

import { expect, test, vi } from "vitest";
import { devicePath, fileUri, pathOfFileUri, quotedForShell } from "../../src/core/platform/names.ts";
import { alongPath, endBySignal } from "../../src/core/platform/processes.ts";

vi.mock("node:path", async (original) => (await original<typeof import("node:path")>()).win32);
vi.mock("../../src/core/platform/system.ts", () => ({ IS_WINDOWS: true }));

test.each([
  ["C:\\my logs\\a%20.log", "file:/C:/my logs/a%20.log"],
  ["\\\\server\\share\\a.log", "file://server/share/a.log"],
])("%s has the URI %s", (path, uri) => {
  expect(fileUri(path)).toBe(uri);
  expect(pathOfFileUri(uri)).toBe(path.replaceAll("\\", "/"));
});

test.each(["file:///C:/a", "file://localhost/C:/a", "C:/a"])("%s is a path with a drive", (name) => {
  expect(pathOfFileUri(name)).toBe("C:/a");
});

test("the name of a standard stream gains no drive", () => {
  expect(devicePath("/dev/stdout")).toBe("/dev/stdout");
});

test("a folder of the PATH may be quoted, and a path is not looked for there", () => {
  expect(alongPath("a", 'C:\\bin;"D:\\my bin"')).toEqual(["C:\\bin\\a", "D:\\my bin\\a"]);
  expect(alongPath("E:\\x\\a", "C:\\bin")).toEqual(["E:\\x\\a"]);
});

test.each([
  ["C:\\logs\\a.log", "C:\\logs\\a.log"],
  ["--by", "--by"],
  ["first name", '"first name"'],
  ["a,b&c", '"a,b&c"'],
  ...["%PATH%", "$(x)", 'a"b', "a”b", "a`b", "a b\\"].map((word) => [word, "…"]),
])("%s is offered to either shell as %s", (word, quoted) => {
  expect(quotedForShell(word)).toBe(quoted);
});

test("a hang-up is not sent again, which Windows can't do", () => {
  const kill = vi.spyOn(process, "kill").mockReturnValue(true);
  endBySignal("SIGHUP");
  expect(kill.mock.calls).toEqual([[process.pid, "SIGKILL"]]);
  kill.mockRestore();
});

import { expect, test } from "vitest";
import { cli } from "../../helpers.ts";

const each = (words: string, message: string) => words.split(" ").map((word) => message.replace("_", word));

/** Messages, and the one pattern that they have. */
const JOINED: [string[], string][] = [
  [["sent 12 bytes to 10.0.0.1:80", "sent 4096 bytes (4 KB) to example.org:443"], "sent <*> bytes to <*>"],
  [["took 5ms", "took 1.5 s", "took <1 sec"], "took <*>"],
  [["due Mon Jan  1 10:00:00 UTC 2024.", "due Friday, 7 March 2025 9:15 PM."], "due <*>."],
  [["get https://a.org/x?y=z&k=v ok", "get ../up/file ok", "get C:\\Temp ok", "get /?q=a ok"], "get <*> ok"],
  [["peer aa:bb:0c:1d:2e:ff left", "peer fe80::abcd:1 left", "peer deadbeef left"], "peer <*> left"],
  [["copy to 1, 2, 3", "copy to 4"], "copy to <*>"],
  [["auth user=ann ipv4=1.2.3.4 tag=[a b]", "auth user= ipv4=none tag=null"], "auth user=<*> ipv4=<*> tag=<*>"],
  [['[main] drop table "old orders"', '[Event loop] drop table "users"'], '[<*>] drop table "<*>"'],
  [each("ann bo", "no shell for user _"), "no shell for user <*>"],
  [each("ann bo cy x1 José", "_ has signed in"), "<*> has signed in"],
  [
    ["ann elm", "bo oak", "cy fir", "di ash", "ed yew", "flo box"].map(
      (two) => `moved ${two.replace(" ", " over to ")}`,
    ),
    "moved <*> over to <*>",
  ],
  [["用户12登录", "用户345登录"], "用户<*>登录"],
  [["\x1b[31mred\x1b[0m  alert\t7", "red alert 8 "], "red alert <*>"],
];

/** Messages that are each a pattern. */
const APART = [
  ...each("opened closed", "session _ for root"),
  ...each("Accepted Failed", "_ password for root"),
  ...each("hit miss", "cache _ for this key"),
  ...each("GET POST PUT DELETE", "served a _ request"),
  ...each("open read write stat", "could not _ the file"),
  ...each("INFO ERROR", "[_] disk checked"),
  ...each("java.io.IOException java.lang.OutOfMemoryError", "caught _ here"),
  ...each("alpha beta gamma delta", "_"),
];

test("values become wildcards, and near twins stay apart", () => {
  const lines = [...JOINED.flatMap(([messages]) => messages), ...APART];
  const { stdout } = cli("patterns", {}, { input: `${lines.join("\n")}\n` });
  const rows = [
    ...JOINED.map(([{ length }, pattern]) => `${pattern}\t${length}`),
    ...APART.map((line) => `${line}\t1`),
  ];
  expect(stdout.trimEnd().split("\n").sort()).toEqual(rows.sort());
});

test("a message that fits two patterns counts for the one that keeps an earlier word", () => {
  const lines = [
    "user cy closed the 7 for 8",
    ...each("gus flo", "user cy closed the door for _"),
    "user bo closed the door for gus",
  ];
  const { stdout } = cli("patterns", {}, { input: `${lines.join("\n")}\n` });
  expect(stdout).toBe("user cy closed the <*> for <*>\t3\nuser <*> closed the door for gus\t1\n");
});

// PowerShell hands `a,b` over as `a b`.
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { cli } from "../helpers.ts";

const request = (path: string, status: number) =>
  `192.0.2.1 - - [01/Mar/2024:10:00:00 +0000] "GET ${path} HTTP/1.1" ${status} 10 "-" "demo/1"\n`;
const FILES = {
  "a.log": request("/a", 200) + request("/a", 200) + request("/b", 500) + request("/a", 404),
  "plain.csv": "k,j,n\nx,p,1\nx,q,2\ny,p,4\nx,p,8\n",
  "both.csv": "first,name,First Name,item,item count\nf,n,whole,1,20\n",
  "both.jsonl": String.raw`{"u":{"first":"f","n\u00e9":"n","first n\u00e9":"whole"},"first":"f"}` + "\n",
  "nested.jsonl": '{"a":[{"b":[1,2]}],"u":{"id":7}}\n',
  "teams.csv.gz": gzipSync("path,team,status team\n/a,t,whole\n/b,u,whole\n"),
};

test.each([
  "group --by path,status --agg count,sum:bytes a.log",
  "group --by time:1h,status --agg sum:bytes,count,max:bytes --header a.log",
  "group --agg n=count,bad=count:status>=500,total=sum:bytes,count:path=/a,count --header a.log",
  "group --by k,j --agg sum:3 --order j:desc,sum:3:desc plain.csv",
  "group --by k,j,n --top 1 --per k,j --order count,n:num:desc plain.csv",
  "group --by twice,_file,2 --let twice=n*2 plain.csv",
  "group --by path,team --lookup teams.csv.gz --on path a.log",
  "sort --by j:desc,n:num:desc plain.csv",
  "dedupe --by k,j plain.csv",
  "filter --fields status,path a.log",
  "filter --fields u.id,a.b --unnest a,a.b nested.jsonl",
  "peek --unnest a,a.b nested.jsonl",
])("with spaces for its commas, this gives the same: %s", (command) => {
  const spaced = command.replaceAll(/\S+,\S+/g, (list) => `'${list.replaceAll(",", " ")}'`);
  const { stdout } = cli(command, FILES);
  expect(stdout).not.toBe("");
  expect(cli(spaced, FILES).stdout).toBe(stdout);
});

test("the fields of a pipe are parted too", () => {
  expect(cli("filter --fields 'j k'", {}, { input: "k,j\nx,p\n" }).stdout).toBe("p\tx\n");
});

test.each([
  ["group --by 'first name' both.csv", "whole\t1\n"],
  ["group --agg 'sum:item count' both.csv", "20\n"],
  ["group --agg 'count sum:item count' both.csv", "1\t20\n"],
  ["filter --fields 'u.first né' both.jsonl", "whole\n"],
  ["group --by 'k j' --let 'k j=1' plain.csv", "1\t4\n"],
  ["group --by 'status team' --lookup teams.csv.gz --on path a.log", "whole\t4\n"],
  ["group --by k --agg 'k n=sum:n' --order 'k n' plain.csv", "y\t4\nx\t11\n"],
  [`group --agg 'count:k="x count" or n=1' plain.csv`, "1\n"],
  ["group --let count=n --agg 'count:k=x and count > 1' plain.csv", "2\n"],
])("a name or a condition keeps its spaces: %s", (command, result) => {
  expect(cli(command, FILES).stdout).toBe(result);
});

test("a misspelt name with a space is reported whole", () => {
  expect(cli("group --by 'frist name' both.csv", FILES, { status: 2 }).stderr).toMatch(/"frist name".*First Name/);
});

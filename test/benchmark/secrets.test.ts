import { expect, test } from "vitest";
import { argumentsWithoutSecrets } from "../../src/core/secrets.ts";
import { wordsOf } from "../helpers.ts";

test.each([
  [
    "run -D a=1 -Db=2 -D=c=3 --define d=4=5 --define=e=6",
    "run -D a=*** -Db=*** -D=c=*** --define d=*** --define=e=***",
  ],
  ["run --spark-conf k=v logs/day=1 --where status=500", "run --spark-conf k=*** logs/day=1 --where status=500"],
  [
    "streaming -D a=1 b=2 -cmdenv C=3 -jobconf d=4 -input x=y",
    "streaming -D a=*** b=*** -cmdenv C=*** -jobconf d=*** -input x=y",
  ],
  ["group s3a://id:key@bucket/a@b?token=t&x=1", "group s3a://***@bucket/a@b?token=***&x=1"],
  [`--vs "DB_PASSWORD='a b' load --api-key k -n 3"`, "--vs 'DB_PASSWORD=*** load --api-key *** -n 3'"],
  [`-mapper "curl -H 'Authorization: Bearer abc' x"`, `-mapper "curl -H 'Authorization: Bearer ***' x"`],
  ["group --by token --agg sum:secret a.csv", "group --by token --agg sum:secret a.csv"],
])("%s is recorded as %s", (given, recorded) => {
  expect(argumentsWithoutSecrets(wordsOf(given))).toEqual(wordsOf(recorded));
});

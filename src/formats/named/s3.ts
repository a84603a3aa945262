// The server access log of Amazon S3.
import { REQUEST_PARTS } from "../access/scanner.ts";
import { count, localTime } from "../access/shapes.ts";
import type { Layout, Sample } from "../layout.ts";
import { all, any, before, captured, END, labelled, not, type Pattern, repeated, run } from "../pattern.ts";
import type { Template } from "../template.ts";
import { fullUrlParts, namesIn, type Shapes, stepsOf } from "./values.ts";

const LINE =
  '$bucket_owner $bucket [$time] $remote_ip $requester $request_id $operation $key "$request_uri" $http_status ' +
  '$error_code $bytes_sent $object_size $total_time $turn_around_time "$referer" "$user_agent" $version_id $host_id ' +
  "$signature_version $cipher_suite $authentication_type $host_header $tls_version $access_point_arn $acl_required " +
  "$source_region ";

/** S3 writes a lone dash without its quotes, and leaves a client's quotes as they are. `follows` shows which one closes. */
function looselyQuoted(name: string, follows: Pattern): Pattern {
  const closing = all('"', before(any(END, all(" ", follows))));
  const text = repeated(any(run(/[^"]/), all(not(closing), '"')));
  return labelled(
    `${name} (text in quotes)`,
    any(all('"', captured(name, text), '"'), captured(name, "-")),
    any(" ", END),
  );
}

function templates(): Template[] {
  const shapes: Shapes = [
    [/^time$/, localTime],
    [/^(http_status|bytes_sent|object_size|total_time|turn_around_time)$/, count],
  ];
  const follows = new Map([
    ["request_uri", all(run(/[\d-]/), " ")],
    ["referer", any('"', "- ")],
    ["user_agent", all(run(/[^"]/, 0), END)],
  ]);
  const loose = stepsOf(LINE.replaceAll('"', ""), shapes, "version_id").map((step, index) => {
    const name = namesIn(LINE)[index];
    return follows.has(name) ? { general: looselyQuoted(name, follows.get(name)!) } : step;
  });
  // A quote after the known values shows that the agent went on.
  const rest = { plain: { run: run(/[^"]/, 0), text: "", mayEnd: true } };
  return [[...stepsOf(LINE, shapes, "version_id"), rest], loose];
}

export const S3: Layout = {
  title: "the S3 log",
  misfit: "not a line of an S3 server access log",
  fields: /* @__PURE__ */ namesIn(LINE),
  templates,
  aliases: {
    ip: "remote_ip",
    user: "requester",
    request: "request_uri",
    status: "http_status",
    bytes: "bytes_sent",
    agent: "user_agent",
    host: "host_header",
  },
  derivations: [REQUEST_PARTS, fullUrlParts()],
};

export const SAMPLES: Sample[] = [
  {
    text: '0123abcd demo-bucket [01/Mar/2024:10:00:00 +0000] 192.0.2.1 arn:aws:iam::1:user/ann 3E57 REST.GET.OBJECT a/b.txt "GET /a/b.txt?x=1 HTTP/1.1" 200 - 113 113 7 6 "-" "demo/1 (X11)" - aG9zdA== SigV4 TLS_AES_128_GCM_SHA256 AuthHeader demo.example TLSv1.3 - Yes us-east-1 later',
    records: [
      {
        bucket: "demo-bucket",
        time: "01/Mar/2024:10:00:00 +0000",
        ip: "192.0.2.1",
        key: "a/b.txt",
        path: "/a/b.txt",
        status: "200",
        bytes: "113",
        agent: "demo/1 (X11)",
        host: "demo.example",
        acl_required: "Yes",
        source_region: "us-east-1",
      },
    ],
  },
  {
    text: "0123abcd demo-bucket [01/Mar/2024:10:00:00 +0000] - AmazonS3 3E58 S3.EXPIRE.OBJECT old.txt - - - - 512 - - - - v1",
    records: [
      { operation: "S3.EXPIRE.OBJECT", request: "-", status: "", object_size: "512", version_id: "v1", host: "" },
    ],
  },
  {
    text: '0123abcd demo-bucket [01/Mar/2024:10:00:00 +0000] 192.0.2.1 - 3E59 REST.GET.OBJECT k "GET /k HTTP/1.1" 403 AccessDenied 243 - 9 - "-" "say "hi" there" - aG9zdA==',
    records: [{ error_code: "AccessDenied", agent: 'say "hi" there', version_id: "-", host_id: "aG9zdA==" }],
  },
];

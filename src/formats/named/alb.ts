// The access log of AWS's Application Load Balancer. The Classic one writes the same, without the first and last values.
import { REQUEST_PARTS } from "../access/scanner.ts";
import { count, stamp } from "../access/shapes.ts";
import type { Layout, Sample } from "../layout.ts";
import { endpointParts, fullUrlParts, namesIn, type Shapes, signed, stepsOf } from "./values.ts";

const LINE =
  "$type $time $elb $client $target $request_processing_time $target_processing_time $response_processing_time " +
  '$elb_status_code $target_status_code $received_bytes $sent_bytes "$request" "$user_agent" $ssl_cipher ' +
  '$ssl_protocol $target_group_arn "$trace_id" "$domain_name" "$chosen_cert_arn" $matched_rule_priority ' +
  '$request_creation_time "$actions_executed" "$redirect_url" "$error_reason" "$target_port_list" ' +
  '"$target_status_code_list" "$classification" "$classification_reason" $conn_trace_id "$transformed_host" ' +
  '"$transformed_uri" "$request_transform_status"';

export const ALB: Layout = {
  title: "the ALB log",
  misfit: "not a line of an ALB log",
  fields: /* @__PURE__ */ namesIn(LINE),
  templates() {
    const shapes: Shapes = [
      [/^time$/, stamp("9999-99-99T99:99:99.999999Z")],
      [/_processing_time$/, signed],
      [/_(status_code|bytes)$/, count],
    ];
    const steps = stepsOf(LINE, shapes, "ssl_protocol");
    return [steps, steps.slice(1)];
  },
  aliases: { status: "elb_status_code", bytes: "sent_bytes", agent: "user_agent" },
  derivations: [
    endpointParts("client", "client_ip", "client_port"),
    endpointParts("client", "ip"),
    endpointParts("target", "target_ip", "target_port"),
    REQUEST_PARTS,
    fullUrlParts("host"),
  ],
};

export const SAMPLES: Sample[] = [
  {
    text: 'h2 2024-03-01T10:00:00.186641Z app/demo/0123 192.0.2.1:2817 10.0.0.1:80 0.000 0.048 0.001 200 201 34 366 "GET https://example.com:443/a?x=1 HTTP/2.0" "demo/1 (X11)" TLS_AES_128_GCM_SHA256 TLSv1.3 arn:demo "Root=1-1" "example.com" "-" 0 2024-03-01T10:00:00.100000Z "waf,forward" "-" "-" "10.0.0.1:80 10.0.0.2:80" "502 201" "-" "-" TID_1 "b.example" "/b" "TransformSuccess" later',
    records: [
      {
        time: "2024-03-01T10:00:00.186641Z",
        ip: "192.0.2.1",
        client_port: "2817",
        target_ip: "10.0.0.1",
        status: "200",
        target_status_code: "201",
        bytes: "366",
        host: "example.com",
        path: "/a",
        query: "x=1",
        agent: "demo/1 (X11)",
        target_status_code_list: "502 201",
        conn_trace_id: "TID_1",
        request_transform_status: "TransformSuccess",
      },
    ],
  },
  {
    text: 'http 2024-03-01T10:00:00.186641Z app/demo/0123 2001:db8::1:2817 - -1 -1 -1 503 - 0 337 "- http://[2001:db8::2]:80- -" "-" - - - "-"',
    records: [
      {
        ip: "2001:db8::1",
        host: "2001:db8::2",
        target_port: "",
        target_processing_time: "-1",
        target_status_code: "",
        domain_name: "",
      },
    ],
  },
  {
    text: '2024-03-01T10:00:00.186641Z classic 192.0.2.1:2817 10.0.0.1:80 0.000073 0.001048 0.000057 404 404 0 29 "GET http://example.com:80/ HTTP/1.1" "a \\"b\\"" - -',
    records: [{ type: "", elb: "classic", status: "404", path: "/", agent: 'a \\"b\\"', ssl_protocol: "-" }],
  },
];

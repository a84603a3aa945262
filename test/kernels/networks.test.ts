import { BlockList, isIP } from "node:net";
import fc from "fast-check";
import { expect } from "vitest";
import { Network } from "../../src/kernels/exports.ts";
import { bytes, kernel } from "../../src/kernels/kernel.ts";
import { allocate, allocateBytes } from "../../src/kernels/memory.ts";
import { damaged, property } from "../property.ts";
import { batchOf } from "./cells.ts";

const address = fc.oneof(
  fc.ipV4(),
  fc.ipV6(),
  fc.ipV4().map((ip) => `::ffff:${ip}`),
);
const familyOf = (ip: string) => (isIP(ip) === 4 ? "ipv4" : "ipv6");
/** Node refuses a leading zero, which logs pad addresses with. */
const isPadded = (text: string) => /(^|[.:[])0\d+\.|\.0\d/.test(text);

const withPort = address.map((ip) => (isIP(ip) === 4 ? `${ip}:443` : `[${ip}]:443`));
const withoutPort = (text: string) => {
  const [, ipv4, ipv6] = /^(?:([\d.]+):\d+|\[(.*:.*)\](?::\d+)?)$/.exec(text) ?? [];
  return ipv4 ?? ipv6 ?? text;
};

const cases = address.chain((base) =>
  fc.tuple(
    fc.constant(base),
    fc.nat(isIP(base) === 4 ? 32 : 128),
    fc.array(damaged(fc.oneof(fc.constant(base), address, withPort), [":", "::", ".", "1", "f", "g", "256"]), {
      maxLength: 30,
      size: "max",
    }),
  ),
);

property("networks agree with Node's BlockList", 400, cases, ([base, bits, all]) => {
  const texts = [base, ...all.filter((text) => !isPadded(text))];
  const rows = batchOf(texts);
  const [network, met] = [allocate(Network.size), allocate(texts.length)];
  bytes.fill(0, met, met + texts.length);
  kernel.setNetwork(network, ...allocateBytes(base), bits);
  kernel.markNetworks(rows.field("f"), rows.count, network, 1, met);

  const list = new BlockList();
  list.addSubnet(base, bits, familyOf(base));
  const isIn = (ip: string) => isIP(ip) > 0 && list.check(ip, familyOf(ip));
  const expected = texts.map((text) => [text, isIn(withoutPort(text))]);
  expect(texts.map((text, row) => [text, bytes[met + row] === 1])).toEqual(expected);
});

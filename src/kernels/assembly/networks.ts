// Tests IP addresses against networks. An IPv4 address counts as the IPv6 address ::ffff:a.b.c.d, so a log may have
// either form.
import {
  CLOSE_SQUARE,
  COLON,
  DOT,
  findByte,
  isDigit,
  LETTER_A,
  LOWER_CASE_BIT,
  OPEN_SQUARE,
  spanAt,
  ZERO,
} from "./bytes";

const PERCENT: u8 = 37;
const GROUPS: u32 = 8;
const IPV4_MAPPED: u64 = 0xffff_0000_0000;
/** The bits before an IPv4 address in its IPv6 form. */
const IPV4_MAPPED_BITS: u32 = 96;

/** The upper and the lower half of an address, and of its mask. */
@unmanaged
export class Network {
  high: u64;
  low: u64;
  highMask: u64;
  lowMask: u64;
}

// The address that was read last.
let high: u64 = 0;
let low: u64 = 0;

/** Returns -1 unless the text is four numbers up to 255 with dots between them. */
function readIpv4(at: usize, end: usize): i64 {
  let address: i64 = 0;
  for (let part = 0; part < 4; part++) {
    if (part > 0 && (at == end || load<u8>(at++) != DOT)) return -1;
    const start = at;
    let value: u32 = 0;
    for (; at < end && at < start + 3 && isDigit(load<u8>(at)); at++) value = 10 * value + load<u8>(at) - ZERO;
    if (at == start || value > 255) return -1;
    address = (address << 8) | value;
  }
  return at == end ? address : -1;
}

// @inline
function hexValue(byte: u32): i32 {
  if (isDigit(byte)) return byte - ZERO;
  const letter = (byte | LOWER_CASE_BIT) - LETTER_A;
  return letter < 6 ? letter + 10 : -1;
}

const GROUP_VALUES = memory.data(4 * (GROUPS + 1), 4);

/** Joins the groups that were read. Those that `::` left out lie before the group `gap`. */
function joinGroups(count: u32, gap: u32): void {
  high = low = 0;
  for (let index: u32 = 0; index < count; index++) {
    const place = index < gap ? index : index + GROUPS - count;
    const bits = u64(load<u32>(GROUP_VALUES + (index << 2))) << (48 - 16 * (place & 3));
    if (place < GROUPS / 2) high |= bits;
    else low |= bits;
  }
}

function readIpv6(at: usize, end: usize): bool {
  // A zone, as in fe80::1%eth0, is no part of the address.
  end = findByte(at, end, PERCENT);
  let count: u32 = 0;
  let gap = -1;
  if (at + 2 <= end && load<u8>(at) == COLON && load<u8>(at + 1) == COLON) {
    gap = 0;
    at += 2;
  }
  while (at < end && count < GROUPS) {
    const start = at;
    let value = 0;
    for (; at < end && at < start + 4 && hexValue(load<u8>(at)) >= 0; at++) value = 16 * value + hexValue(load<u8>(at));
    if (at == start) return false;
    if (at < end && load<u8>(at) == DOT) {
      const tail = readIpv4(start, end);
      if (tail < 0) return false;
      store<u32>(GROUP_VALUES + (count++ << 2), u32(tail >> 16));
      value = i32(tail & 0xffff);
      at = end;
    }
    store<u32>(GROUP_VALUES + (count++ << 2), value);
    if (at == end) break;
    if (load<u8>(at++) != COLON || at == end) return false;
    if (load<u8>(at) != COLON) continue;
    if (gap >= 0) return false;
    gap = count;
    at++;
  }
  if (at < end || (gap < 0 ? count != GROUPS : count >= GROUPS)) return false;
  joinGroups(count, gap < 0 ? GROUPS : gap);
  return true;
}

function readAddress(at: usize, end: usize): bool {
  const ipv4 = readIpv4(at, end);
  if (ipv4 < 0) return readIpv6(at, end);
  high = 0;
  low = IPV4_MAPPED | ipv4;
  return true;
}

/** Reads an address that may have a port, as in 10.0.0.1:443 and [::1]:443. */
function readEndpoint(at: usize, end: usize): bool {
  if (readAddress(at, end)) return true;
  let port = end;
  while (port > at && isDigit(load<u8>(port - 1))) port--;
  if (port < end && port > at && load<u8>(port - 1) == COLON) end = port - 1;
  if (end < at + 2) return false;
  if (load<u8>(at) == OPEN_SQUARE && load<u8>(end - 1) == CLOSE_SQUARE) return readIpv6(at + 1, end - 1);
  return readIpv4(at, end) >= 0 && readAddress(at, end);
}

// @inline
function topBits(count: i32): u64 {
  return count <= 0 ? 0 : u64(-1) << (64 - min(count, 64));
}

/** The text must be a valid address. */
export function setNetwork(network: Network, text: usize, length: u32, bits: u32): void {
  readAddress(text, text + length);
  if (readIpv4(text, text + length) >= 0) bits += IPV4_MAPPED_BITS;
  network.highMask = topBits(bits);
  network.lowMask = topBits(i32(bits) - 64);
  network.high = high & network.highMask;
  network.low = low & network.lowMask;
}

/** Writes 1 to `met` for each cell that is an address in one of the networks, and leaves the other bytes alone. */
export function markNetworks(column: usize, count: u32, networks: usize, networkCount: u32, met: usize): void {
  const networksEnd = networks + networkCount * offsetof<Network>();
  for (let row: u32 = 0; row < count; row++) {
    const cell = spanAt(column, row);
    if (!readEndpoint(cell.start, cell.start + cell.length)) continue;
    for (let at = networks; at < networksEnd; at += offsetof<Network>()) {
      const network = changetype<Network>(at);
      if ((high & network.highMask) == network.high && (low & network.lowMask) == network.low) store<u8>(met + row, 1);
    }
  }
}

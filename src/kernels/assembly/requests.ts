// Cuts the request of an access log into method, URL and protocol, and the URL into path and query.
import { mask64 } from "./bits";
import {
  CLOSE_SQUARE,
  COLON,
  DOT,
  findByte,
  findEither,
  isDigit,
  isLetter,
  lesser,
  LETTER_COUNT,
  OPEN_SQUARE,
  setSpan,
  SLASH,
  SPACE,
  spanAt,
  WORD_BYTES,
  zeroBytes,
} from "./bytes";
import { UNWANTED } from "./rows";

const QUESTION_MARK: u8 = 63;
/** Two slashes, as a 16-bit word. */
const SLASHES: u16 = 0x2f2f;

/** One bit for each `byte` in a text of up to 64 bytes. */
// @inline
function placesOf(byte: v128, at: usize, length: u32): u64 {
  const a = i8x16.eq(v128.load(at), byte);
  const b = i8x16.eq(v128.load(at, 16), byte);
  return mask64(a, b, i8x16.eq(v128.load(at, 32), byte), i8x16.eq(v128.load(at, 48), byte)) & ((u64(1) << length) - 1);
}

/** The usual protocols, as the words that end a request. */
const HTTP_1_0: u64 = 0x302e312f50545448;
const HTTP_1_1: u64 = 0x312e312f50545448;
const HTTP_2_0: u64 = 0x302e322f50545448;
const SPACES: u64 = 0x2020202020202020;
/** "http" as a 32-bit word, and the bits that make its letters lower case. */
const HTTP: u32 = 0x70747468;
const LOWER_CASE_BITS: u32 = 0x20202020;
const CAPITAL_A: u32 = 65;

/** Where a last word such as `HTTP/2` or `RTSP/1.0` begins, or `end` if there is none. A space must lie before it. */
function findProtocol(end: usize): usize {
  let at = end;
  while (isDigit(load<u8>(at - 1)) || load<u8>(at - 1) == DOT) at--;
  if (at == end || load<u8>(--at) != SLASH) return end;
  const slash = at;
  if ((load<u32>(slash - 4) | LOWER_CASE_BITS) == HTTP) at -= 4;
  else while (u32(load<u8>(at - 1)) - CAPITAL_A < LETTER_COUNT) at--;
  return at < slash && load<u8>(at - 1) == SPACE ? at : end;
}

/** Cuts one request of any form. */
function splitRequest(start: usize, end: usize, row: u32, methods: usize, urls: usize, protocols: usize): void {
  let first = findByte(start, end, SPACE);
  if (first == start || first == end) first = end = start;
  const protocol = first == end ? end : findProtocol(end);
  let url = first;
  let urlEnd = protocol;
  while (url < urlEnd && load<u8>(url) == SPACE) url++;
  while (url < urlEnd && load<u8>(urlEnd - 1) == SPACE) urlEnd--;
  setSpan(methods, row, start, first);
  setSpan(urls, row, url, urlEnd);
  setSpan(protocols, row, protocol, end);
}

/** Cuts the requests from `row` on that have a short method, single spaces and a usual protocol. Returns the first other row. */
function splitUsualRequests(row: u32, count: u32, requests: usize, methods: usize, urls: usize, protocols: usize): u32 {
  for (; row < count; row++) {
    const request = load<u64>(requests + (row << 3));
    const start = usize(request);
    const end = start + usize(request >> 32);
    if (end - start <= WORD_BYTES) break;
    const methodLength = u32(ctz(zeroBytes(load<u64>(start) ^ SPACES))) >> 3;
    const url = start + methodLength + 1;
    const urlEnd = end - WORD_BYTES - 1;
    const protocol = load<u64>(urlEnd, 1);
    if (!(u32(protocol == HTTP_1_1) | u32(protocol == HTTP_2_0) | u32(protocol == HTTP_1_0))) break;
    if (methodLength - 1 >= WORD_BYTES - 1 || url >= urlEnd) break;
    if (load<u8>(urlEnd) != SPACE) break;
    if (load<u8>(url) == SPACE) break;
    if (load<u8>(urlEnd - 1) == SPACE) break;
    if (methods != UNWANTED) setSpan(methods, row, start, url - 1);
    setSpan(urls, row, url, urlEnd);
    if (protocols != UNWANTED) setSpan(protocols, row, urlEnd + 1, end);
  }
  return row;
}

/**
 * Cuts requests at the first space, and at the last if a protocol follows it. One that has no space, or begins with
 * one, leaves the three fields empty.
 */
export function splitRequests(count: u32, requests: usize, methods: usize, urls: usize, protocols: usize): void {
  for (let row: u32 = 0; (row = splitUsualRequests(row, count, requests, methods, urls, protocols)) < count; row++) {
    const request = spanAt(requests, row);
    splitRequest(request.start, request.start + request.length, row, methods, urls, protocols);
  }
}

export function splitUrls(count: u32, urls: usize, paths: usize, queries: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const url = load<u64>(urls + (row << 3));
    const start = usize(url);
    const length = u32(url >> 32);
    const end = start + length;
    const mark =
      length < 64
        ? start + lesser(length, u32(ctz(placesOf(i8x16.splat(QUESTION_MARK), start, length))))
        : findByte(start, end, QUESTION_MARK);
    setSpan(paths, row, start, mark);
    if (queries != UNWANTED) setSpan(queries, row, mark + u32(mark < end), end);
  }
}

/** Cuts `host:port`. An IPv6 address loses its brackets. Without a port, all of the text is the host. */
export function splitPorts(count: u32, endpoints: usize, hosts: usize, ports: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(endpoints, row).start;
    const end = start + spanAt(endpoints, row).length;
    let port = end;
    while (port > start && isDigit(load<u8>(port - 1))) port--;
    const hasPort = port > start && port < end && load<u8>(port - 1) == COLON;
    const stop = hasPort ? port - 1 : end;
    const bracket = u32(stop > start + 1 && load<u8>(start) == OPEN_SQUARE && load<u8>(stop - 1) == CLOSE_SQUARE);
    setSpan(hosts, row, start + bracket, stop - bracket);
    setSpan(ports, row, hasPort ? port : end, end);
  }
}

/** Cuts `scheme://host:port` from the front of each URL that has it. The rest goes to `targets`. */
export function splitOrigins(count: u32, urls: usize, hosts: usize, targets: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const url = spanAt(urls, row);
    const end = url.start + url.length;
    let at = url.start;
    while (at < end && isLetter(load<u8>(at))) at++;
    const hasOrigin = at > url.start && at + 3 <= end && load<u8>(at) == COLON && load<u16>(at, 1) == SLASHES;
    const host = hasOrigin ? at + 3 : url.start;
    const target = hasOrigin ? findEither(host, end, SLASH, QUESTION_MARK) : host;
    if (hosts != UNWANTED) {
      // A load balancer writes what it could not read right after the port, so the port is not checked.
      const bracket = u32(host < target && load<u8>(host) == OPEN_SQUARE);
      setSpan(hosts, row, host + bracket, findByte(host, target, bracket ? CLOSE_SQUARE : COLON));
    }
    setSpan(targets, row, target, end);
  }
}

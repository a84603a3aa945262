// Cuts the request of an access log into method, URL and protocol, and the URL into path and query.
import { mask64 } from "./bits";
import { bytesBeforeStop, VECTOR_WIDTH } from "./byte-class";
import { DOT, findByte, isDigit, lesser, setSpan, SLASH, SPACE, spanAt } from "./bytes";

const QUESTION_MARK: u8 = 63;

/** One bit for each `byte` in a text of up to 64 bytes. */
// @inline
function placesOf(byte: v128, at: usize, length: u32): u64 {
  const a = i8x16.eq(v128.load(at), byte);
  const b = i8x16.eq(v128.load(at, 16), byte);
  return mask64(a, b, i8x16.eq(v128.load(at, 32), byte), i8x16.eq(v128.load(at, 48), byte)) & ((u64(1) << length) - 1);
}

/** The usual protocols, as the words that end a request. */
const HTTP_1_1: u64 = 0x312e312f50545448;
const HTTP_2_0: u64 = 0x302e322f50545448;
const WORD_BYTES: u32 = 8;
/** "http" as a 32-bit word, and the bits that make its letters lower case. */
const HTTP: u32 = 0x70747468;
const LOWER_CASE_BITS: u32 = 0x20202020;
const LETTER_A: u32 = 65;
const LETTERS: u32 = 26;

/** Where a last word such as `HTTP/2` or `RTSP/1.0` begins, or `end` if there is none. A space must lie before it. */
function findProtocol(end: usize): usize {
  let at = end;
  while (isDigit(load<u8>(at - 1)) || load<u8>(at - 1) == DOT) at--;
  if (at == end || load<u8>(--at) != SLASH) return end;
  const slash = at;
  if ((load<u32>(slash - 4) | LOWER_CASE_BITS) == HTTP) at -= 4;
  else while (u32(load<u8>(at - 1)) - LETTER_A < LETTERS) at--;
  return at < slash && load<u8>(at - 1) == SPACE ? at : end;
}

/**
 * Cuts requests at the first space, and at the last if a protocol follows it. One that has no space, or begins with
 * one, leaves the three fields empty.
 */
export function splitRequests(count: u32, requests: usize, methods: usize, urls: usize, protocols: usize): void {
  const spaces = i8x16.splat(SPACE);
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(requests, row).start;
    const end = start + spanAt(requests, row).length;
    let first = start + bytesBeforeStop(start, VECTOR_WIDTH, spaces, spaces);
    if (first == start + VECTOR_WIDTH) first = findByte(start, end, SPACE);
    if (first == start || first >= end) {
      setSpan(methods, row, start, start);
      setSpan(urls, row, start, start);
      setSpan(protocols, row, start, start);
      continue;
    }
    let protocol = end - WORD_BYTES;
    const word = load<u64>(protocol);
    const isUsual = u32(word == HTTP_1_1) | u32(word == HTTP_2_0);
    if (!isUsual || protocol <= first || load<u8>(protocol - 1) != SPACE) protocol = findProtocol(end);
    let url = first + 1;
    let urlEnd = protocol - u32(protocol < end);
    while (load<u8>(url) == SPACE && url < urlEnd) url++;
    while (load<u8>(urlEnd - 1) == SPACE && url < urlEnd) urlEnd--;
    setSpan(methods, row, start, first);
    setSpan(urls, row, url, max(url, urlEnd));
    setSpan(protocols, row, protocol, end);
  }
}

export function splitUrls(count: u32, urls: usize, paths: usize, queries: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(urls, row).start;
    const end = start + spanAt(urls, row).length;
    const length = u32(end - start);
    const mark =
      length < 64
        ? start + lesser(length, u32(ctz(placesOf(i8x16.splat(QUESTION_MARK), start, length))))
        : findByte(start, end, QUESTION_MARK);
    setSpan(paths, row, start, mark);
    setSpan(queries, row, mark + u32(mark < end), end);
  }
}

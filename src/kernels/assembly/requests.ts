// Cuts the request of an access log into method, URL and protocol, and the URL into path and query.
import { mask64 } from "./bits";
import { findByte, lesser, setSpan, SPACE, spanAt } from "./bytes";

const QUESTION_MARK: u8 = 63;

/** One bit for each `byte` in a text of up to 64 bytes. */
// @inline
function placesOf(byte: v128, at: usize, length: u32): u64 {
  const a = i8x16.eq(v128.load(at), byte);
  const b = i8x16.eq(v128.load(at, 16), byte);
  return mask64(a, b, i8x16.eq(v128.load(at, 32), byte), i8x16.eq(v128.load(at, 48), byte)) & ((u64(1) << length) - 1);
}

/** Cuts requests of exactly three words. Any other leaves the three fields empty. */
export function splitRequests(count: u32, requests: usize, methods: usize, urls: usize, protocols: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(requests, row).start;
    const end = start + spanAt(requests, row).length;
    let first: usize;
    let second: usize;
    let hasThird: bool;
    if (end - start < 64) {
      const spaces = placesOf(i8x16.splat(SPACE), start, u32(end - start));
      // Subtracting 1 and masking clears the lowest bit. With no bit left, `ctz` gives 64, which is past the end.
      const later = spaces & (spaces - 1);
      first = start + usize(ctz(spaces));
      second = start + usize(ctz(later));
      hasThird = (later & (later - 1)) != 0;
    } else {
      first = findByte(start, end, SPACE);
      second = findByte(first + 1, end, SPACE);
      hasThird = findByte(second + 1, end, SPACE) != end;
    }
    // The tests are joined without branches, since they nearly always all fail.
    if (u32(first == start) | u32(second == first + 1) | u32(second + 1 >= end) | u32(hasThird)) {
      setSpan(methods, row, start, start);
      setSpan(urls, row, start, start);
      setSpan(protocols, row, start, start);
      continue;
    }
    setSpan(methods, row, start, first);
    setSpan(urls, row, first + 1, second);
    setSpan(protocols, row, second + 1, end);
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

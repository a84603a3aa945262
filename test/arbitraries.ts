// Keys and values of every type, leaning towards those that are awkward to encode.
import fc from "fast-check";

const unit = fc.constantFrom(...'ab\0\x01\x02\t\n\r\\" é中\uff5e\ufeff😀');
export const text = fc.oneof(
  { weight: 4, arbitrary: fc.string({ unit, maxLength: 4 }) },
  { weight: 1, arbitrary: fc.string({ unit, minLength: 20, maxLength: 80 }) },
  { weight: 1, arbitrary: fc.string({ maxLength: 5 }).map((end) => "a long shared beginning, ".repeat(3) + end) },
);
export const whole = fc.oneof(fc.integer({ min: -3, max: 3 }), fc.maxSafeInteger());
/** Zero has one spelling as a key, so -0 would not come back. */
export const double = fc.oneof(
  whole,
  fc.integer({ min: -9999, max: 9999 }).map((cents) => cents / 100),
  fc.double().map((value) => value + 0),
);
export const bigint = fc.oneof(
  whole.map(BigInt),
  fc.bigInt(),
  fc.integer({ min: -3, max: 3 }).map((step) => 2n ** 53n + BigInt(step)),
);
export const bytes = fc.array(fc.constantFrom(0, 1, 2, 10, 92, 254, 255), { maxLength: 4 }).map((b) => Buffer.from(b));
const date = fc.date({ noInvalidDate: true });

export const scalar = fc.oneof(text, double, bigint, fc.boolean(), fc.constant(null), bytes, date);
export const key: fc.Arbitrary<unknown> = fc.letrec((tie) => ({
  key: fc.oneof({ maxDepth: 2 }, scalar, scalar, fc.array(tie("key"), { maxLength: 3 })),
})).key;

const name = fc.oneof(text, fc.constantFrom("a", "b", "constructor", "__proto__", "toJSON", "1"));
export const value: fc.Arbitrary<unknown> = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    scalar,
    fc.array(tie("value"), { maxLength: 3 }),
    fc.array(fc.tuple(name, tie("value")), { maxLength: 3 }).map(Object.fromEntries),
  ),
})).value;

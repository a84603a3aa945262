// The type of an aggregator's result often depends on that of the values. It is declared with markers, which are
// replaced once the values are known.

declare const marker: unique symbol;

/** Whatever type the values have… */
export type ValueType = { readonly [marker]: "value" };
/** …the same without null and undefined… */
export type PresentType = { readonly [marker]: "present" };
/** …and null, if values can be missing. */
export type NullIfMissing = { readonly [marker]: "null" };
/** As the values, or a number, but an array of numbers for vectors. */
export type SumType = { readonly [marker]: "sum" };
export type MeanType = { readonly [marker]: "mean" };
/** The result of an aggregator on the member `Name` of the values. */
export type OfMember<Name, Result> = { readonly [marker]: "member"; name: Name; result: Result };

type IsAny<T> = 0 extends 1 & T ? true : false;

type MemberOf<V, Name> =
  IsAny<V> extends true ? any : V extends object ? (Name extends keyof V ? V[Name] : undefined) : undefined;

type OrVector<V, Single> = IsAny<V> extends true ? any : [NonNullable<V>] extends [object] ? number[] : Single;

export type Resolved<Result, V> =
  IsAny<Result> extends true
    ? any
    : Result extends OfMember<infer Name, infer Inner>
      ? Resolved<Inner, MemberOf<V, Name>>
      : Result extends ValueType
        ? V
        : Result extends PresentType
          ? NonNullable<V>
          : Result extends PresentType[]
            ? NonNullable<V>[]
            : Result extends SumType
              ? OrVector<V, NonNullable<V>>
              : Result extends MeanType
                ? OrVector<V, number>
                : Result extends NullIfMissing
                  ? V extends null | undefined
                    ? IsAny<V> extends true
                      ? never
                      : null
                    : never
                  : Result;

// What Node and Spark's JVM say to each other, on the driver and on executors.
//
//   message   size of the fields u32, size of the body u32 (both big-endian), the fields as JSON, the body

const SIZES_BYTES = 8;

export interface Message<Fields = Record<string, any>> {
  fields: Fields;
  body: Buffer;
}

export type Request = { op: string } & Record<string, unknown>;

/** Sends a request to the JVM, and gives its reply. */
export type Call = (request: Request, body?: Uint8Array) => Message | Promise<Message>;

export function encodeMessage(fields: object, body: Uint8Array = new Uint8Array()): Buffer {
  const json = Buffer.from(JSON.stringify(fields));
  const sizes = Buffer.alloc(SIZES_BYTES);
  sizes.writeUInt32BE(json.length, 0);
  sizes.writeUInt32BE(body.length, 4);
  return Buffer.concat([sizes, json, body]);
}

/** `take` gives the next so many bytes. */
export function readMessage(take: (bytes: number) => Buffer): Message {
  const sizes = take(SIZES_BYTES);
  return { fields: JSON.parse(String(take(sizes.readUInt32BE(0)))), body: take(sizes.readUInt32BE(4)) };
}

export function decodeMessage(bytes: Buffer): Message {
  let at = 0;
  return readMessage((length) => bytes.subarray(at, (at += length)));
}

// Digests of bytes, for the cache. They are GMAC tags under a random key that only the cache's user can read. So two
// texts have the same digest by a chance below 2^-90, whoever wrote them, at a third of the cost of SHA-256.
import { type CipherGCM, createCipheriv } from "node:crypto";

export const SECRET_BYTES = 16;
/** The length of a digest as text. */
export const DIGEST_LENGTH = 32;
/** One nonce serves all, since equal bytes must have equal digests, and no digest leaves the cache. */
const NONCE = Buffer.alloc(12);

export class Digester {
  readonly #cipher: CipherGCM;

  constructor(secret: Uint8Array) {
    this.#cipher = createCipheriv("aes-128-gcm", secret, NONCE);
  }

  add(bytes: Uint8Array): this {
    this.#cipher.setAAD(bytes);
    return this;
  }

  /** It can be called once. */
  finish(): string {
    this.#cipher.final();
    return this.#cipher.getAuthTag().toString("hex");
  }
}

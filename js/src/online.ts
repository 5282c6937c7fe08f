// Signing with most of the work done before the message arrives.

import { schemes } from "../build/names.js";
import type { Ahead, Token } from "../build/sign/module.js";
import { schemePosition, whole } from "./arguments.js";
import { failure, orThrow } from "./host.js";
import { moduleFor } from "./modules.js";
import { type Handle, type Secret, Signer, secretOf } from "./signer.js";
import { StoredSecret } from "./stored-secret.js";
import type { Bytes } from "./types.js";

/** Work done ahead. It has no raw bytes, and stays in the module until it is used up. */
class WorkAhead implements Secret {
  #handle: Ahead | undefined;

  constructor(handle: Ahead) {
    this.#handle = handle;
  }

  get usesLeft(): number {
    return this.#handle?.usesLeft() ?? 0;
  }

  use<T>(work: (handle: Handle) => T): T {
    if (!this.#handle) throw failure("exhausted", "the presignature or token is used up");
    const result = work(this.#handle);
    if (this.usesLeft === 0) this.wipe();
    return result;
  }

  wipe(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }
}

/** What `SigningKey.presign` gives. It is as secret as the key. Past its uses it is `exhausted`. */
export class Presignature extends Signer {
  /** @internal */
  constructor(scheme: string, handle: Ahead) {
    super(scheme, new WorkAhead(handle));
  }

  /** How many more signatures this can make. */
  get usesLeft(): number {
    return (secretOf(this) as WorkAhead).usesLeft;
  }
}

function loader(scheme: number) {
  return (raw: Uint8Array) => moduleFor(scheme).Token.load(scheme, raw);
}

/** What `SigningKey.storedToken` gives. It signs for the key without expiry, and is as secret. */
export class StoredToken extends Signer {
  /** @internal */
  constructor(scheme: number, handle: Token) {
    super(schemes[scheme], new StoredSecret(handle.bytes(), loader(scheme), handle));
  }

  /** Reads what `toBytes` gave. */
  static fromBytes(raw: Bytes, scheme: string): StoredToken {
    const [bytes, position] = [
      whole(raw, "a token", "invalid-private-key"),
      schemePosition(scheme),
    ];
    return new StoredToken(position, orThrow(loader(position)(bytes)));
  }

  /** A copy of the token's bytes. Wipe it with `fill(0)` when done. */
  toBytes(): Uint8Array<ArrayBuffer> {
    return (secretOf(this) as StoredSecret<Token>).raw.slice();
  }
}

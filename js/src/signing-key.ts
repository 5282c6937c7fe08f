import { schemes } from "../build/names.js";
import type { PrivateKey } from "../build/sign/module.js";
import { optionsOf, schemePosition, schemePositionOrDefault, whole } from "./arguments.js";
import { bytesOrThrow, orThrow } from "./host.js";
import { moduleFor } from "./modules.js";
import { Presignature, StoredToken } from "./online.js";
import { Signer, secretOf } from "./signer.js";
import { StoredSecret } from "./stored-secret.js";
import type { Bytes } from "./types.js";
import { VerifyingKey } from "./verifying-key.js";

export interface KeyOptions {
  /** For an online scheme, the signatures that each token makes: 1 (the default) to 8. */
  uses?: number | undefined;
}

export interface PresignOptions {
  /**
   * Your promise that this memory is never resumed twice, as from a snapshot of the machine. It
   * moves more work ahead. Breaking the promise can reveal the key.
   */
  noSnapshots?: boolean | undefined;
}

/** The module would cut 1.5 to 1, so what is no 32-bit integer becomes 0, which it refuses. */
function usesOf(options?: KeyOptions): number {
  const { uses = 1 } = optionsOf(options);
  return typeof uses === "number" && uses === (uses | 0) ? uses : 0;
}

/** @internal */
export function handleOf(key: SigningKey): PrivateKey {
  return (secretOf(key) as StoredSecret<PrivateKey>).handle;
}

/** A private key, checked in full. */
export class SigningKey extends Signer {
  /** The uses of each token, for an online scheme; otherwise 1. */
  readonly uses: number;
  /** Its raw bytes, until it is first asked for. */
  #publicKey: VerifyingKey | Uint8Array;

  private constructor(secret: object, publicKey?: VerifyingKey) {
    const { handle } = secret as StoredSecret<PrivateKey>;
    super(schemes[handle.scheme()], secret);
    this.uses = handle.uses();
    this.#publicKey = publicKey ?? handle.publicBytes();
  }

  /** @internal The key that the module has just made; or else it throws the module's failure. */
  static adopt(result: PrivateKey | undefined): SigningKey {
    const handle = orThrow(result);
    const scheme = handle.scheme();
    const load = (raw: Uint8Array) => moduleFor(scheme).PrivateKey.load(scheme, raw);
    return new SigningKey(new StoredSecret(handle.bytes(), load, handle));
  }

  /** @internal A key that is stored as something other than its raw bytes. */
  static of(secret: StoredSecret<PrivateKey>, publicKey: VerifyingKey): SigningKey {
    return new SigningKey(secret, publicKey);
  }

  /** Makes a key from `crypto.getRandomValues`. The default scheme is the first of `SCHEMES`. */
  static generate(scheme?: string, options?: KeyOptions): SigningKey {
    const position = schemePositionOrDefault(scheme);
    return SigningKey.adopt(moduleFor(position).PrivateKey.generate(position, usesOf(options)));
  }

  /** Derives a key from a secret seed: the same key in every language and release of Lanner. */
  static fromSeed(seed: Bytes, scheme?: string, options?: KeyOptions): SigningKey {
    const [position, uses] = [schemePositionOrDefault(scheme), usesOf(options)];
    const bytes = whole(seed, "a seed", "invalid-argument");
    return SigningKey.adopt(moduleFor(position).PrivateKey.derive(position, uses, bytes));
  }

  /** Reads a raw key, which does not tell its scheme. Throws `invalid-private-key`. */
  static fromBytes(raw: Bytes, scheme: string): SigningKey {
    const bytes = whole(raw, "a private key", "invalid-private-key");
    const position = schemePosition(scheme);
    return SigningKey.adopt(moduleFor(position).PrivateKey.load(position, bytes));
  }

  /** A copy of the raw key. Wipe it with `fill(0)` when done. */
  toBytes(): Uint8Array<ArrayBuffer> {
    return bytesOrThrow(handleOf(this).bytes());
  }

  /** The public key. */
  verifyingKey(): VerifyingKey {
    if (this.#publicKey instanceof VerifyingKey) return this.#publicKey;
    return (this.#publicKey = VerifyingKey.fromBytes(this.#publicKey, this.scheme));
  }

  /** Does the work of signing that needs no message. For an online scheme, that makes a token. */
  presign(options?: PresignOptions): Presignature {
    const noSnapshots = optionsOf(options).noSnapshots === true;
    return new Presignature(this.scheme, orThrow(handleOf(this).presign(noSnapshots)));
  }

  /** For an online scheme, makes a token that can be stored, and signs without this key. */
  storedToken(): StoredToken {
    const handle = orThrow(handleOf(this).token());
    return new StoredToken(schemePosition(this.scheme), handle);
  }
}

/// <reference lib="esnext.disposable" preserve="true" />

import type { Signing } from "../build/sign/module.js";
import { PIECE, formPosition, optionsOf, view } from "./arguments.js";
import { bytesOrThrow, failure, orThrow } from "./host.js";
import { LONG, inLanes } from "./lanes.js";
import { feed, feedStream, piecesOf } from "./pieces.js";
import type { Bytes, SignOptions, Source, StreamOptions } from "./types.js";

/** @internal A key, token or presignature in the module. */
export interface Handle {
  sign(form: number, message: Uint8Array): Uint8Array | undefined;
  start(form: number): Signing | undefined;
  free(): void;
}

/** @internal The secret behind a signer. It must not refer to the signer, which it outlives. */
export interface Secret {
  use<T>(work: (handle: Handle) => T): T;
  wipe(): void;
}

// Not in private fields, which a browser's console shows.
const secrets = new WeakMap<Signer, Secret>();

const wipeWhenCollected = new FinalizationRegistry<Secret>((secret) => {
  secret.wipe();
});

/** @internal */
export function secretOf(signer: Signer): Secret {
  const secret = secrets.get(signer);
  if (!secret) throw failure("invalid-argument", "this key, token or presignature was freed");
  return secret;
}

/**
 * What keys, tokens and presignatures have in common. Each shows no secret when it is logged or
 * serialised, and is wiped by `free`, at the end of a `using` block, or when it is collected.
 */
export abstract class Signer {
  /** The name of the scheme. */
  readonly scheme: string;

  protected constructor(scheme: string, secret: object) {
    this.scheme = scheme;
    secrets.set(this, secret as Secret);
    wipeWhenCollected.register(this, secret as Secret, this);
  }

  /** Signs the data. */
  sign(data: Bytes, options?: SignOptions): Uint8Array<ArrayBuffer> {
    const [form, bytes] = [formPosition(optionsOf(options).form), view(data, "data")];
    const secret = secretOf(this);
    if (bytes.length <= PIECE)
      return bytesOrThrow(secret.use((handle) => handle.sign(form, bytes)));
    const signing = orThrow(secret.use((handle) => handle.start(form)));
    feed(signing, bytes);
    return bytesOrThrow(signing.finish());
  }

  /** Signs each message. */
  signBatch(messages: Iterable<Bytes>, options?: SignOptions): Uint8Array<ArrayBuffer>[] {
    const all = [...messages].map((message) => view(message, "each message"));
    const [form, signatures] = [
      formPosition(optionsOf(options).form),
      [] as Uint8Array<ArrayBuffer>[],
    ];
    inLanes((add) => {
      for (const [row, message] of all.entries()) {
        if (message.length < LONG) {
          signatures[row] = this.sign(message, options);
        } else {
          const signing = orThrow(secretOf(this).use((handle) => handle.start(form)));
          add(signing, message, () => (signatures[row] = bytesOrThrow(signing.finish())));
        }
      }
    });
    return signatures;
  }

  /** `sign` in constant memory. */
  async signStream(
    source: Source | Bytes,
    options?: SignOptions & StreamOptions,
  ): Promise<Uint8Array<ArrayBuffer>> {
    const { form: name, ...reading } = optionsOf(options);
    const [form, pieces] = [formPosition(name), piecesOf(source)];
    const signing = orThrow(secretOf(this).use((handle) => handle.start(form)));
    await feedStream(signing, pieces, reading);
    return bytesOrThrow(signing.finish());
  }

  /** Wipes the secret now. A stream or presignature that was begun with it still finishes. */
  free(): void {
    secrets.get(this)?.wipe();
    secrets.delete(this);
    wipeWhenCollected.unregister(this);
  }

  /** `free`, for `using`. */
  [Symbol.dispose](): void {
    this.free();
  }
}

import { schemes } from "../build/names.js";
import type { PublicKey } from "../build/sign/module.js";
import {
  PIECE,
  formPosition,
  isVerifyingKey,
  optionsOf,
  schemePosition,
  schemePositionOrDefault,
  view,
  whole,
} from "./arguments.js";
import { failure, orThrow } from "./host.js";
import { type AddToLane, LONG, inLanes } from "./lanes.js";
import { hasLanes, moduleFor } from "./modules.js";
import { feed, feedStream, piecesOf } from "./pieces.js";
import { Prepared } from "./prepared.js";
import type { Bytes, LannerError, Source, StreamOptions, VerifyOptions } from "./types.js";

/** The name of every scheme, the default first. */
export const SCHEMES: readonly string[] = Object.freeze(schemes);

/** A signature that is cut here stays too long to verify. */
function signatureOf(value: Bytes): Uint8Array {
  const bytes = view(value, "a signature");
  return bytes.length > PIECE ? bytes.subarray(0, PIECE) : bytes;
}

function keyOf(value: Bytes): Uint8Array {
  return whole(value, "a public key", "invalid-public-key");
}

/** Starts a verification, unless no data can make the signature valid. */
function start(key: PublicKey, signature: Uint8Array, form: number) {
  // Throws now if the scheme lacks the form.
  orThrow(key.verify(new Uint8Array(), new Uint8Array(), form));
  return key.start(signature);
}

function check(key: PublicKey, signature: Uint8Array, data: Uint8Array, form: number): boolean {
  if (data.length <= PIECE) return orThrow(key.verify(signature, data, form));
  const verification = start(key, signature, form);
  if (!verification) return false;
  feed(verification, data);
  return verification.finish(form);
}

/** A public key. It needs no freeing. */
export class VerifyingKey {
  /** The name of the key's scheme. */
  readonly scheme: string;
  readonly #key: Prepared<PublicKey>;

  private constructor(raw: Bytes, scheme: string) {
    const [bytes, position] = [keyOf(raw).slice(), schemePosition(scheme)];
    this.#key = new Prepared(bytes, (raw) =>
      moduleFor(position).PublicKey.load(position, raw, false),
    );
    this.scheme = schemes[position];
  }

  /** Reads a raw key, which does not tell its scheme. Throws `invalid-public-key`. */
  static fromBytes(raw: Bytes, scheme: string): VerifyingKey {
    return new VerifyingKey(raw, scheme);
  }

  /** The raw key. */
  toBytes(): Uint8Array<ArrayBuffer> {
    return this.#key.raw.slice();
  }

  /** Whether this key signed the data. A malformed signature is `false`. */
  verify(signature: Bytes, data: Bytes, options?: VerifyOptions): boolean {
    const form = formPosition(optionsOf(options).form);
    const [signatureBytes, dataBytes] = [signatureOf(signature), view(data, "data")];
    return check(this.#key.handle, signatureBytes, dataBytes, form);
  }

  /**
   * `verify` in constant memory. **Await it**: a promise counts as true.
   *
   * If the signature's length or header is wrong, the source is left unread.
   */
  async verifyStream(
    signature: Bytes,
    source: Source | Bytes,
    options?: VerifyOptions & StreamOptions,
  ): Promise<boolean> {
    const { form: name, ...reading } = optionsOf(options);
    const [form, bytes, pieces] = [formPosition(name), signatureOf(signature), piecesOf(source)];
    const verification = start(this.#key.handle, bytes, form);
    if (!verification) return false;
    await feedStream(verification, pieces, reading);
    return verification.finish(form);
  }
}

export interface BatchOptions extends VerifyOptions {
  /** The scheme of the keys that are bytes. The default is the first of `SCHEMES`. */
  scheme?: string | undefined;
}

type AnyKey = VerifyingKey | Bytes;

/** A handle of the caller's own. It costs little beside a long message. */
function loadAgain(key: VerifyingKey): PublicKey {
  const position = schemePosition(key.scheme);
  return orThrow(moduleFor(position).PublicKey.load(position, key.toBytes(), false));
}

/**
 * Verifies each signature, under one key for all or under a key for each. A row whose own key or
 * signature is malformed is `false`, and leaves the other rows alone.
 */
export function verifyBatch(
  keys: AnyKey | Iterable<AnyKey>,
  signatures: Iterable<Bytes>,
  messages: Iterable<Bytes>,
  options?: BatchOptions,
): boolean[] {
  const { scheme: name, form } = optionsOf(options);
  const [scheme, formAt] = [schemePositionOrDefault(name), formPosition(form)];
  const load = (raw: Bytes) => orThrow(moduleFor(scheme).PublicKey.load(scheme, keyOf(raw), true));
  const isList = !ArrayBuffer.isView(keys) && typeof keys === "object" && Symbol.iterator in keys;
  const [allSignatures, allMessages] = [[...signatures], [...messages]];
  const allKeys = isList ? [...keys] : allMessages.map(() => keys);
  if (allKeys.length !== allMessages.length || allSignatures.length !== allMessages.length) {
    throw failure("invalid-argument", "a batch needs as many keys and signatures as messages");
  }

  const common = isList || isVerifyingKey(keys) ? undefined : load(keys);
  const verdicts = allKeys.map(() => false);

  function verifyRow(key: AnyKey, row: number, add?: AddToLane): void {
    const [signature, data] = [signatureOf(allSignatures[row]), view(allMessages[row], "data")];
    let own;
    try {
      // A key of `lanner/verify` may have a scheme that this module lacks.
      const isOurs = () => key instanceof VerifyingKey || !isVerifyingKey(key);
      if (hasLanes && add && data.length >= LONG && isOurs()) {
        const handle = common ?? (own = key instanceof VerifyingKey ? loadAgain(key) : load(key));
        const stream = start(handle, signature, formAt);
        if (stream) add(stream, data, () => (verdicts[row] = stream.finish(formAt)));
      } else if (isVerifyingKey(key)) {
        verdicts[row] = key.verify(signature, data, { form });
      } else {
        verdicts[row] = check(common ?? (own = load(key)), signature, data, formAt);
      }
    } catch (error) {
      // A row's own key is data: it may be malformed, or of a scheme that lacks the form.
      const fault = isVerifyingKey(key) ? "form" : "invalid-public-key";
      if (!isList || (error as LannerError).code !== fault) throw error;
    } finally {
      own?.free();
    }
  }

  const verifyAll = (add?: AddToLane) => {
    for (const [row, key] of allKeys.entries()) verifyRow(key, row, add);
  };
  try {
    if (hasLanes) inLanes(verifyAll);
    else verifyAll();
    return verdicts;
  } finally {
    common?.free();
  }
}

// The entry `lanner/algorand`. Importing it also gives `lanner` the scheme `algorand-falcon-1024`.

import * as full from "../build/full/module.js";
import { signatureToRead } from "./arguments.js";
import { loadPublic } from "./full.js";
import { bytesOrThrow, orThrow } from "./host.js";
import { SigningKey } from "./signing-key.js";
import { useOnce, withText } from "./temporary.js";
import type { Bytes } from "./types.js";
import type { VerifyingKey } from "./verifying-key.js";

/** The key of a native account, from its 25 words. A wrong word is named by its position alone. */
export function keyFromMnemonic(words: string | Bytes): SigningKey {
  return SigningKey.adopt(
    withText(words, "the mnemonic", "invalid-argument", full.keyFromMnemonic),
  );
}

/** The address of a key's native account. */
export function address(key: VerifyingKey): string {
  return useOnce(loadPublic(key), (handle) => orThrow(full.address(handle)));
}

/** A signature's salt version. Signers write 0, and state proofs insist on it. */
export function saltVersion(signature: Bytes): number {
  return orThrow(full.saltVersion(signatureToRead(signature)));
}

/** The same signature as one of `falcon-1024`, under the same raw public key. */
export function toFalcon(signature: Bytes): Uint8Array<ArrayBuffer> {
  return bytesOrThrow(full.toFalcon(signatureToRead(signature)));
}

/** The reverse of `toFalcon`, for a signature whose salt is one of Algorand's. */
export function fromFalcon(signature: Bytes): Uint8Array<ArrayBuffer> {
  return bytesOrThrow(full.fromFalcon(signatureToRead(signature)));
}

// The entry `lanner/keyfile`: key and signature files.

import * as full from "../build/full/module.js";
import { schemes } from "../build/names.js";
import { optionalName, optionsOf, schemePosition, signatureToRead } from "./arguments.js";
import { loadPublic, publicFiles } from "./full.js";
import { bytesOrThrow, orThrow } from "./host.js";
import { SigningKey, handleOf } from "./signing-key.js";
import { StoredSecret } from "./stored-secret.js";
import { useOnce, withText } from "./temporary.js";
import type { Bytes } from "./types.js";
import { VerifyingKey } from "./verifying-key.js";

export interface DecodeOptions {
  /** The scheme of a raw key. For any other file, it insists on this scheme. */
  scheme?: string | undefined;
}

export interface EncodeOptions {
  /** The wrapping. The default is PEM. */
  encoding?: "pem" | "der" | "raw" | undefined;
}

export interface PrivateEncodeOptions extends EncodeOptions {
  /** The layout inside PKCS#8. The default is oqs-provider's. */
  layout?: "oqs" | "oqs-private-only" | "bouncy-castle" | "bare" | undefined;
}

function withFile<T>(contents: string | Bytes, work: (file: Uint8Array) => T): T {
  return withText(contents, "the file", "key-file", work);
}

function withPassword<T>(password: string | Bytes | null, work: (bytes?: Uint8Array) => T): T {
  return password === null ? work() : withText(password, "the password", "password", work);
}

function schemeOf(options?: DecodeOptions): number | undefined {
  const { scheme } = optionsOf(options);
  return scheme === undefined ? undefined : schemePosition(scheme);
}

function adoptPublic(handle: full.PublicKey): VerifyingKey {
  const key = VerifyingKey.fromBytes(handle.bytes(), schemes[handle.scheme()]);
  publicFiles.set(key, orThrow(handle.encode("der")));
  return key;
}

function loadPrivate(der: Uint8Array): full.PrivateKey | undefined {
  return full.PrivateKey.decode(der);
}

/** Reads a private key's file. A missing or wrong password throws `password`. */
export function decodeSigningKey(
  contents: string | Bytes,
  password: string | Bytes | null = null,
  options?: DecodeOptions,
): SigningKey {
  const scheme = schemeOf(options);
  const handle = orThrow(
    withFile(contents, (file) =>
      withPassword(password, (bytes) => full.PrivateKey.decode(file, scheme, bytes)),
    ),
  );
  const publicKey = useOnce(handle.publicKey(), adoptPublic);
  // Raw bytes would lose the file's identifier, which may set the key's default form.
  const der = orThrow(handle.encode(undefined, "der"));
  return SigningKey.of(new StoredSecret(der, loadPrivate, handle), publicKey);
}

/** Writes a private key's file. To leave it unencrypted, pass `null` for the password. */
export function encodeSigningKey(
  key: SigningKey,
  password: string | Bytes | null,
  options?: PrivateEncodeOptions,
): Uint8Array<ArrayBuffer> {
  if (!(key instanceof SigningKey)) throw new TypeError("the key must be a SigningKey");
  if (typeof password === "undefined") {
    throw new TypeError("give a password, or null to leave the key unencrypted");
  }
  const encoding = optionalName(optionsOf(options).encoding, "encoding");
  const layout = optionalName(optionsOf(options).layout, "layout");
  return withPassword(password, (bytes) =>
    bytesOrThrow((handleOf(key) as full.PrivateKey).encode(bytes, encoding, layout)),
  );
}

/** Reads a public key's file, or takes the key from a certificate without checking that. */
export function decodeVerifyingKey(
  contents: string | Bytes,
  options?: DecodeOptions,
): VerifyingKey {
  const scheme = schemeOf(options);
  return useOnce(
    withFile(contents, (file) => full.PublicKey.decode(file, scheme)),
    adoptPublic,
  );
}

/** Writes a public key's file. */
export function encodeVerifyingKey(
  key: VerifyingKey,
  options?: EncodeOptions,
): Uint8Array<ArrayBuffer> {
  const encoding = optionalName(optionsOf(options).encoding, "encoding");
  return useOnce(loadPublic(key), (handle) => bytesOrThrow(handle.encode(encoding)));
}

/** The SHA-256 digest of the raw key in hexadecimal, as the `lanner` command shows it. */
export function fingerprint(key: VerifyingKey): string {
  return useOnce(loadPublic(key), (handle) => handle.fingerprint());
}

/** The signature as text, in a PEM block. */
export function armorSignature(signature: Bytes): string {
  return orThrow(full.armorSignature(signatureToRead(signature)));
}

/** The signature in a signature file, binary or text. */
export function decodeSignature(contents: string | Bytes): Uint8Array<ArrayBuffer> {
  return bytesOrThrow(withFile(contents, full.decodeSignature));
}

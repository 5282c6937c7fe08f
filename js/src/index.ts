// The entry `lanner`.

export { convertSignature, fromNist, signatureForm, toNist } from "./forms.js";
export { Presignature, StoredToken } from "./online.js";
export type { Signer } from "./signer.js";
export { type KeyOptions, type PresignOptions, SigningKey } from "./signing-key.js";
export type { SignOptions } from "./types.js";
export * from "./verify.js";

// The entry `lanner/verify`.

export type { Bytes, Form, LannerError, Source, StreamOptions, VerifyOptions } from "./types.js";
export { type BatchOptions, SCHEMES, VerifyingKey, verifyBatch } from "./verifying-key.js";

/** A `Uint8Array`, a `Buffer`, another view of bytes, or a whole buffer. Never a string. */
export type Bytes = ArrayBufferView | ArrayBufferLike;

/** Data that arrives in pieces: a `File`, a response's body, one of Node's streams. */
export type Source = Blob | ReadableStream<Bytes> | AsyncIterable<Bytes>;

/** An encoding of a signature. */
export type Form = "compressed" | "padded" | "constant-time";

/** What is thrown for a bad key, file or option. A value of the wrong type is a `TypeError`. */
export interface LannerError extends Error {
  /** A name that never changes, such as `invalid-public-key`. */
  code: string;
}

export interface SignOptions {
  /** The form to write, in place of the key's default. */
  form?: Form | undefined;
}

export interface VerifyOptions {
  /** The only form to accept, which makes a signature's bytes unique. */
  form?: Form | undefined;
}

export interface StreamOptions {
  /** Called after each piece with the bytes read so far. Reading waits for a promise from it. */
  onProgress?: ((bytesRead: number) => unknown) | undefined;
  /** Stops the reading before the next piece, and rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
}

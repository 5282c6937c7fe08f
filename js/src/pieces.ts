// Passes data of any length through the module's memory, a piece at a time.

import { PIECE, view } from "./arguments.js";
import type { Bytes, Source, StreamOptions } from "./types.js";

/** A signature or verification in progress. */
export interface Sink {
  update(piece: Uint8Array): void;
  free(): void;
}

export function feed(sink: Sink, data: Uint8Array): void {
  for (let start = 0; start < data.length; start += PIECE) {
    sink.update(data.subarray(start, start + PIECE));
  }
}

/** Safari's streams have a reader, but no iterator. */
async function* read(stream: ReadableStream<Bytes>): AsyncGenerator<Bytes> {
  const reader = stream.getReader();
  try {
    for (let next; !(next = await reader.read()).done;) yield next.value;
  } finally {
    await reader.cancel();
    reader.releaseLock();
  }
}

/** The pieces of a source. Bytes are a source of one piece. */
export function piecesOf(source: Source | Bytes): AsyncIterable<Bytes> | Bytes[] {
  const object = Object(source) as Source | Bytes;
  if ("stream" in object) return piecesOf(object.stream());
  if ("getReader" in object) return read(object);
  return Symbol.asyncIterator in object ? object : [view(source as Bytes, "data")];
}

/** Feeds the sink all the pieces. If that fails, it frees the sink. */
export async function feedStream(
  sink: Sink,
  pieces: AsyncIterable<Bytes> | Bytes[],
  { onProgress, signal }: StreamOptions,
): Promise<void> {
  let bytesRead = 0;
  try {
    for await (const piece of pieces) {
      signal?.throwIfAborted();
      const bytes = view(piece, "data");
      bytesRead += bytes.length;
      feed(sink, bytes);
      await onProgress?.(bytesRead);
    }
  } catch (error) {
    sink.free();
    throw error;
  }
}

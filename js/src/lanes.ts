// Hashes the long messages of a batch two at a time, in the two lanes of a vector.

import { PIECE } from "./arguments.js";
import { type Sink, feed } from "./pieces.js";

/** A shorter message gains less than its stream costs. */
export const LONG = 1 << 13;

interface LaneSink extends Sink {
  updateWith(other: this, piece: Uint8Array, otherPiece: Uint8Array): void;
}

interface Lane {
  sink: LaneSink;
  rest: Uint8Array;
  finish: () => void;
}

/** Takes a sink, its data, and what consumes the sink once it has had that data. */
export type AddToLane = (sink: LaneSink, data: Uint8Array, finish: () => void) => void;

/** Runs `work`, and finishes all that it adds. If anything throws, the unfinished are freed. */
export function inLanes(work: (add: AddToLane) => void): void {
  // Between two calls of `add`, this holds at most the rest of the longer message.
  const lanes: Lane[] = [];
  const finishFirst = () => {
    feed(lanes[0].sink, lanes[0].rest);
    lanes.shift()?.finish();
  };
  try {
    work((sink, rest, finish) => {
      if (lanes.push({ sink, rest, finish }) < 2) return;
      const [short, long] = lanes.sort((a, b) => a.rest.length - b.rest.length);
      // The full module may have taken over between the two.
      while (short.rest.length > 0 && short.sink.constructor === long.sink.constructor) {
        const length = Math.min(short.rest.length, PIECE);
        short.sink.updateWith(long.sink, take(short, length), take(long, length));
      }
      finishFirst();
    });
    if (lanes.length > 0) finishFirst();
  } finally {
    for (const { sink } of lanes) sink.free();
  }
}

function take(lane: Lane, length: number): Uint8Array {
  const piece = lane.rest.subarray(0, length);
  lane.rest = lane.rest.subarray(length);
  return piece;
}

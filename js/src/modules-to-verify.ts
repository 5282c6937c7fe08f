// Stands in for modules.ts in `lanner/verify`, whose one module has every scheme.

import { PublicKey } from "../build/verify/module.js";

export const hasLanes = false;

export function moduleFor(): { PublicKey: typeof PublicKey } {
  return { PublicKey };
}

// slapsplat's own shader lets 400 consecutive splats in every 30,000 drop along object space's -Z.

import type { Capture } from '../../data/splat/source.ts';
import { toZUp } from '../../formats/slapsplat/z-up.ts';

/** The capture with its top along +Z, so that they drop downward. The prefab turns it back. */
export function withZUp(capture: Capture): Capture {
  return { ...toZUp(capture), minOpacity: capture.minOpacity };
}

/** Shuffles a part's splats, the same way each time, so that single leaves fall and not whole patches. */
export function scatter(members: Uint32Array): void {
  for (let last = members.length - 1, state = 1; last > 0; last--) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    const other = Math.floor((state / 2 ** 32) * (last + 1));
    const member = members[last];
    members[last] = members[other];
    members[other] = member;
  }
}

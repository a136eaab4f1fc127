import type { ReadContext } from '../../../core/context.ts';
import type { Bounds } from '../../../core/geometry.ts';
import { keyOf } from '../../../core/key-of.ts';
import type { Capture } from '../../../data/splat/source.ts';

/** In Unity's axes, with its triangles clockwise from outside. */
export interface Collider {
  positions: Float32Array;
  indices: Uint32Array;
  bounds: Bounds;
  downloadBytes: number;
}

/** A mesh of a capture's floors, walls and solid things. Null if it has none. */
export function colliderOf(capture: Capture, context: ReadContext): Promise<Collider | null> {
  return context.once(`collider ${keyOf(capture)}`, async (reading) =>
    (await import('./make.ts')).makeCollider(capture, reading),
  );
}

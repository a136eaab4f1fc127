import { placeSplats } from '../../data/splat/place-splats.ts';
import { turnAbout } from '../../data/splat/placement.ts';
import type { SplatSource } from '../../data/splat/source.ts';

const turned = (source: SplatSource, degrees: number): SplatSource =>
  placeSplats(source, { turn: turnAbout(0, degrees), scale: 1, translation: [0, 0, 0] });

/** From a PLY's axes to those of a sidecar that says `"up": "z"`: (x, y, z) becomes (x, z, -y). */
export const toZUp = (source: SplatSource): SplatSource => turned(source, -90);

export const fromZUp = (source: SplatSource): SplatSource => turned(source, 90);

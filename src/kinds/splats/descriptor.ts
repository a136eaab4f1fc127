import { splatJob } from '../../capture/options.ts';
import type { KindDescriptor } from '../../core/descriptors.ts';
import { splatPicture } from '../../preview/splat/options.ts';

/** Peak bytes for each byte of input. A plain PLY is streamed; the rest are inflated or parsed whole. */
function growthOf(name: string): number {
  if (name.endsWith('.ply')) return name.endsWith('.compressed.ply') ? 4 : 1;
  return name.endsWith('.glb') ? 2 : 10;
}

export const splats: KindDescriptor = {
  job: splatJob,
  pictureOptions: splatPicture,
  shipped: ['vrchat', 'slapsplat'],
  streams: () => true,
  memory: ({ name, bytes, pictures }) => bytes * growthOf(name) * (pictures.length > 0 ? 1.5 : 1),
  starter: { outputs: ['vrchat', 'png'], example: 'captures/**/*.{ply,spz}' },
  body: () => import('./load.ts'),
  scene: () => import('./scene.ts'),
};

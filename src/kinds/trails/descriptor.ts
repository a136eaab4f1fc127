import type { KindDescriptor } from '../../core/descriptors.ts';
import { trailJob } from '../../data/trail/options.ts';

export const trails: KindDescriptor = {
  job: trailJob,
  // A point of some 25 bytes becomes seven vertices, of which a picture holds several copies.
  memory: ({ bytes, pictures }) => bytes * (pictures.length > 0 ? 72 : 12),
  starter: { outputs: ['trail', 'png'], example: 'strokes/*.{json,tilt}' },
  body: () => import('./load.ts'),
  scene: () => import('./scene.ts'),
};

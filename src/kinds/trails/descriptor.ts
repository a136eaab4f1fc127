import type { KindDescriptor } from '../../core/descriptors.ts';
import { trailJob } from '../../data/trail/options.ts';

export const trails: KindDescriptor = {
  job: trailJob,
  memory: ({ bytes, pictures }) => bytes * (pictures.length > 0 ? 14 : 12),
  starter: { outputs: ['trail', 'png'], example: 'strokes/*.{json,tilt}' },
  body: () => import('./load.ts'),
  scene: () => import('./scene.ts'),
};

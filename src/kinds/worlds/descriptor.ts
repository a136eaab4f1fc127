import * as z from 'zod/mini';
import { type KindDescriptor, MEGABYTE } from '../../core/descriptors.ts';
import { scene, worldStaging } from '../../preview/world/options.ts';

export const worlds: KindDescriptor = {
  job: z.strictObject({ scene }),
  staging: worldStaging,
  memory: ({ bytes }) => 384 * MEGABYTE + 18 * bytes,
  starter: { outputs: ['png'], example: 'MyWorld/Assets/Scenes/*.unity' },
  body: () => import('./load.ts'),
  scene: () => import('./scene.ts'),
};

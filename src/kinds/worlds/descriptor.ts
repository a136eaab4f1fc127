import * as z from 'zod/mini';
import { type KindDescriptor, MEGABYTE } from '../../core/descriptors.ts';
import { optional } from '../../core/options.ts';
import { worldStaging } from '../../preview/world/options.ts';

const job = z.strictObject({
  scene: optional(
    z.string(),
    'Which scene of a project folder or .unitypackage to take: its name, or the end of its path.',
  ),
});

export const worlds: KindDescriptor = {
  job,
  staging: worldStaging,
  memory: ({ bytes }) => 384 * MEGABYTE + 18 * bytes,
  starter: { outputs: ['png'], example: 'MyWorld/Assets/Scenes/*.unity' },
  body: () => import('./load.ts'),
  scene: () => import('./scene.ts'),
};

import { avatarOptions } from '../../avatar/options.ts';
import { type KindDescriptor, MEGABYTE } from '../../core/descriptors.ts';
import { modelStaging } from '../../preview/world/options.ts';

export const models: KindDescriptor = {
  job: avatarOptions,
  staging: modelStaging,
  memory: ({ bytes, pictures }) =>
    bytes * (pictures.length > 0 ? 18 : 12) + (pictures.some(({ world }) => world) ? 384 * MEGABYTE : 0),
  starter: { outputs: ['portrait', 'csv', 'atlas'], example: 'avatars/**/*.{fbx,vrm,glb,unitypackage,zip}' },
  body: () => import('./load.ts'),
  scene: () => import('./scene.ts'),
};

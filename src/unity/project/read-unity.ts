import type { ReadContext } from '../../core/context.ts';
import { imagesOf, locateImage } from '../../files/images.ts';
import { type ModelReader, readModel } from '../../files/read-model.ts';
import { isUnityHierarchy, isUnityPackage } from '../../formats/unity-yaml/signatures.ts';
import type { Choice } from './choose-file.ts';
import type { Loaded, UnityInput } from './load.ts';

/** A scene, prefab, project folder or package as one model. */
export async function readUnityAsset(input: UnityInput, choice: Choice, context: ReadContext): Promise<Loaded> {
  const { loadUnityAsset } = await import('./load.ts');
  const loaded = await loadUnityAsset(input, choice, context, readModel);
  const { context: inside } = loaded.project;
  if (inside === context) return loaded;
  // A package's images are on no disk, so they go along with the model.
  for (const image of new Set(loaded.model.materials.flatMap(imagesOf))) {
    const path = image.bytes ? undefined : locateImage(image, inside);
    if (path) Object.assign(image, { names: [context.display(path)], bytes: inside.read(path) });
  }
  return loaded;
}

/** For a job's own input only: the models that a prefab refers to cannot be prefabs in disguise. */
export const prefabReader = (name: string | undefined): ModelReader => ({
  name: 'Unity prefab and package',
  matches: (bytes) => isUnityPackage(bytes) || isUnityHierarchy(bytes),
  read: async (bytes, path, context) =>
    (await readUnityAsset({ path, bytes }, { purpose: 'avatar', name }, context)).model,
});

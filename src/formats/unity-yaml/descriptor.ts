// These have no `read`: they need a project around them, so `src/unity` reads them.

import { isGzip, PACKAGE_EXTENSION } from '../archive/signatures.ts';
import { type Format, hasUnityClass, isYaml, textOf } from '../format.ts';

const SCENE_SETTINGS_CLASSES = [29, 104];
/** VRChat's scene descriptor, or the SDK's VRCWorld prefab. */
const WORLD_SIGN = /^ {2}spawnOrder:|guid: 8894fa7e4588a5c4fab98453e558847d/m;

export const unityScene: Format = {
  name: 'Unity scene or project',
  kinds: ['worlds'],
  extensions: ['.unity'],
  // A scene that a script wrote may lack the settings that tell it from a prefab.
  matches: (head, extension) =>
    isYaml(head) &&
    (extension === '.unity' || hasUnityClass(head, ...SCENE_SETTINGS_CLASSES) || WORLD_SIGN.test(textOf(head))),
};

export const unityPrefab: Format = {
  name: 'Unity prefab',
  kinds: ['models'],
  extensions: ['.prefab'],
  listed: 'never',
  matches: isYaml,
};

export const unityPackage: Format = {
  name: 'Unity package',
  kinds: ['models', 'worlds'],
  extensions: [PACKAGE_EXTENSION],
  matches: isGzip,
};

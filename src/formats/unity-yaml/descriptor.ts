// These have no `read`: they need a project around them, so `src/unity` reads them.

import { isGzip, PACKAGE_EXTENSION } from '../archive/signatures.ts';
import { type Format, hasUnityClass, isYaml } from '../format.ts';

const SCENE_SETTINGS_CLASSES = [29, 104];
/** VRChat's scene descriptor, or the SDK's VRCWorld prefab. */
const WORLD_SIGNS = ['\n  spawnOrder:', 'guid: 8894fa7e4588a5c4fab98453e558847d'];
/** VRChat's avatar descriptor. */
const AVATAR_SIGN = '\n  ViewPosition:';

export const unityScene: Format = {
  name: 'Unity scene or project',
  kinds: ['worlds'],
  extensions: ['.unity'],
  matches(head, extension) {
    if (!isYaml(head)) return false;
    if (WORLD_SIGNS.some((sign) => head.includes(sign))) return true;
    // A scene that a script wrote may lack the settings that tell it from a prefab.
    return (extension === '.unity' || hasUnityClass(head, ...SCENE_SETTINGS_CLASSES)) && !head.includes(AVATAR_SIGN);
  },
};

/** Or a scene that is only there to hold avatars. */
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

export const HIERARCHY_EXTENSIONS = [...unityScene.extensions, ...unityPrefab.extensions];

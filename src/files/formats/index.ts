import type { Format } from '../../formats/format.ts';
import { unityPackage, unityPrefab, unityScene } from '../../formats/unity-yaml/descriptor.ts';
import { MODEL_FORMATS, UNREAD_MODEL_EXTENSIONS } from './models.ts';
import { SPLAT_FORMATS } from './splats.ts';
import { TRAIL_FORMATS } from './trails.ts';

/**
 * Every format that is read. The first that matches a file is its format. A kind's loader imports only its own
 * part, so that a change to one reader does not rebuild the other kinds' outputs.
 */
export const FORMATS: Format[] = [
  unityScene,
  ...SPLAT_FORMATS,
  ...MODEL_FORMATS,
  unityPrefab,
  unityPackage,
  ...TRAIL_FORMATS,
];

/** A file with one of these is a model with textures of its own, whether or not it can be read. */
export const MODEL_EXTENSIONS = [
  ...[...MODEL_FORMATS, unityPackage].flatMap(({ extensions, listed }) => (listed ? [] : extensions)),
  ...UNREAD_MODEL_EXTENSIONS,
];

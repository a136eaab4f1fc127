import type { ReadContext } from '../../core/context.ts';
import { readHead } from '../../files/choose-format.ts';
import { isGzip } from '../../formats/archive/signatures.ts';
import { isBinarySerialized, isUnityHierarchy } from '../../formats/unity-yaml/signatures.ts';

/** A scene or prefab, or else a project folder or package, which holds many. */
export interface UnityInput {
  path: string;
  form: 'file' | 'folder' | 'package';
}

export function unityInput(path: string, context: ReadContext): UnityInput {
  if (context.typeOf(path) === 'folder') return { path, form: 'folder' };
  return { path, form: isGzip(readHead(path, context)) ? 'package' : 'file' };
}

/** Whether it is one of those, and so no model file. */
export function isUnityInput(path: string, context: ReadContext): boolean {
  if (context.typeOf(path) === 'folder') return true;
  const head = readHead(path, context);
  if (isGzip(head) || isBinarySerialized(head)) return true;
  // A Mesh asset starts as a prefab does.
  return head.subarray(0, 8).includes('%YAML') && isUnityHierarchy(context.read(path));
}

export const isScene = (path: string): boolean => /\.unity$/i.test(path);

export const formatOf = ({ form }: UnityInput, file: string): string =>
  form === 'package' ? 'unitypackage' : isScene(file) ? 'unity' : 'prefab';

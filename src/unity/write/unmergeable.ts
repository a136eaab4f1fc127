import { AssetError } from '../../core/errors.ts';

/** Unity's binary files hold the editor's version near their start. */
const BINARY_UNITY_FILE = /^[\s\S]{8,48}\0\d+\.\d+\.\d+[a-z]\d+/;

/** Such a file holds someone's work that cannot be read, so it must be neither merged nor replaced. */
export function refuseUnmergeable(type: 'material' | 'prefab', file: string, text: string): void {
  if (!BINARY_UNITY_FILE.test(text) && !/^<{7} /m.test(text)) return;
  throw new AssetError(
    `unreadable-${type}`,
    `${file} is in Unity's binary form or holds a merge conflict, so the changes in it cannot be kept. Save it as text (Asset Serialization: Force Text), resolve it, or delete it.`,
  );
}

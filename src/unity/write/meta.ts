import type { AssetType } from './asset.ts';
import { MAIN_FILE_IDS } from './syntax.ts';

const nativeImporter = (fileId: number): string =>
  `NativeFormatImporter:\n  externalObjects: {}\n  mainObjectFileID: ${fileId}`;

const IMPORTERS: Record<AssetType, string> = {
  mesh: nativeImporter(MAIN_FILE_IDS.mesh),
  texture: nativeImporter(MAIN_FILE_IDS.texture),
  material: nativeImporter(MAIN_FILE_IDS.material),
  prefab: 'PrefabImporter:\n  externalObjects: {}',
  shader: 'ShaderImporter:\n  externalObjects: {}\n  defaultTextures: []\n  nonModifiableTextures: []',
  text: 'TextScriptImporter:\n  externalObjects: {}',
};

export function encodeMeta(type: AssetType, guid: string, userData = ''): string {
  return `fileFormatVersion: 2
guid: ${guid}
${IMPORTERS[type]}
  userData: ${userData}
  assetBundleName: 
  assetBundleVariant: 
`;
}

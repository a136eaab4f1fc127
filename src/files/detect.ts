import { closeSync, constants, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import type { KindName } from '../core/descriptors.ts';
import { kindOfFolder } from './folders.ts';

/** Enough for a glTF's list of extensions, which may follow its accessors and nodes. */
const HEAD_BYTES = 2 ** 18;

/** The first match wins. They only choose a kind: its readers tell the format and judge the file. */
const SIGNATURES: [RegExp, KindName][] = [
  [/^ply\s/, 'splats'],
  [/^glTF.*KHR_gaussian_splatting/s, 'splats'],
  [/^(glTF|Kaydara FBX|UNM|v\/1)/, 'models'],
  [/^NGSP/, 'splats'],
  [/^tilT/, 'trails'],
  [/^PK.*(meta\.json|\.webp)/s, 'splats'],
  [/^%YAML.*?^--- !u!(29|104) /ms, 'worlds'],
  // A prefab with VRChat's scene descriptor, or with the SDK's VRCWorld in it.
  [/^%YAML.*?(^ {2}spawnOrder:|guid: 8894fa7e4588a5c4fab98453e558847d)/ms, 'worlds'],
  [/^%YAML.*?^--- !u!28 /ms, 'splats'],
  [/^%YAML/, 'models'],
  [/^\s*\{.*KHR_gaussian_splatting/s, 'splats'],
  [/^\s*\{.*"(means|lodLevels|customScale)"\s*:/s, 'splats'],
  [/^\s*\{.*"(accessors|bufferViews)"\s*:/s, 'models'],
  [/"(exportedData|positions|strokes)"\s*:|\[QVPEN_EXPORTER\]/, 'trails'],
  [/^; FBX|^FBXHeaderExtension|^v +\S+ +\S+ +\S+\s*$/m, 'models'],
];

/** For formats with no signature, for damaged files, and for `init`. */
export const EXTENSIONS: Record<KindName, string[]> = {
  splats: ['.ply', '.spz', '.splat', '.ksplat', '.sog'],
  models: [
    '.fbx',
    '.vrm',
    '.glb',
    '.gltf',
    '.obj',
    '.unm',
    '.unmo',
    '.unitymesh',
    '.unitymodel',
    '.exr',
    '.asset',
    '.prefab',
    '.unitypackage',
  ],
  worlds: ['.unity'],
  trails: ['.tilt', '.json', '.txt', '.log'],
};

function readHead(path: string): Buffer {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const head = Buffer.allocUnsafe(HEAD_BYTES);
    return head.subarray(0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}

/** The kind that a file's or a folder's content shows. */
export function kindOfContent(path: string): KindName | undefined {
  try {
    if (statSync(path).isDirectory()) return kindOfFolder(readdirSync(path));
    const head = readHead(path);
    // Both SPZ and a Unity package are gzip streams.
    if (head[0] === 0x1f && head[1] === 0x8b) return isGzippedSpz(head) ? 'splats' : 'models';
    const text = head.toString('latin1').replace(/^\xef\xbb\xbf/, '');
    // A scene that a script wrote may lack the settings that tell it from a prefab.
    if (text.startsWith('%YAML') && extname(path).toLowerCase() === '.unity') return 'worlds';
    return SIGNATURES.find(([signature]) => signature.test(text))?.[1];
  } catch {
    return undefined;
  }
}

function isGzippedSpz(head: Buffer): boolean {
  const zlib = process.getBuiltinModule('node:zlib');
  const start = zlib.gunzipSync(head.subarray(0, 1024), { finishFlush: zlib.constants.Z_SYNC_FLUSH });
  return /^(NGSP|ply)/.test(start.toString('latin1', 0, 4));
}

/** The kind of an input given with no manifest. */
export function detectKind(path: string): KindName | undefined {
  const extension = extname(path).toLowerCase();
  return (
    kindOfContent(path) ?? (Object.keys(EXTENSIONS) as KindName[]).find((kind) => EXTENSIONS[kind].includes(extension))
  );
}

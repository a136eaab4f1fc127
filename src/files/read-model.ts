import { dirname, parse } from 'node:path';
import type { ReadContext } from '../core/context.ts';
import { AssetError } from '../core/errors.ts';
import { refusePlaceholder } from '../core/placeholder.ts';
import type { Model } from '../data/model/model.ts';
import { isExr } from '../formats/dmi/signature.ts';
import { isFbx } from '../formats/fbx/signature.ts';
import { isGltf } from '../formats/gltf/signature.ts';
import { isObj } from '../formats/obj/signature.ts';
import { isMeshAsset, isUnityMesh, isUnityModel } from '../formats/unity-mesh/signatures.ts';
import { findSibling } from './find-file.ts';
import { imagesOf } from './images.ts';

export interface ModelReader {
  /** As messages list it. */
  name: string;
  matches(bytes: Buffer): boolean;
  read(bytes: Buffer, path: string, context: ReadContext): Promise<Model>;
}

/** The file that a model names, such as its `.bin` or `.mtl`, in any letter case, or else that file beside it. */
function readSibling(names: string[], modelPath: string, context: ReadContext): Buffer | null {
  const path = findSibling(names, dirname(modelPath), context);
  return path ? context.read(path) : null;
}

/** The first that matches reads the file, so formats with no signature go last. Each loads its code on demand. */
const READERS: ModelReader[] = [
  {
    name: 'FBX',
    matches: isFbx,
    read: async (bytes, _path, context) =>
      (await import('../formats/fbx/index.ts')).decodeFbx(bytes, context.warn.bind(context)),
  },
  {
    name: 'glTF, VRM',
    matches: isGltf,
    read: async (bytes, path, context) =>
      (await import('../formats/gltf/index.ts')).decodeGltf(bytes, (names) => readSibling(names, path, context)),
  },
  {
    name: 'DMI EXR',
    matches: isExr,
    read: async (bytes, path, context) => (await import('./read-dmi.ts')).readDmi(bytes, path, context),
  },
  {
    name: 'UnityMesh',
    matches: isUnityMesh,
    read: async (bytes) => (await import('../formats/unity-mesh/index.ts')).readUnityMesh(bytes),
  },
  {
    name: 'UnityModel',
    matches: isUnityModel,
    read: async (bytes) => (await import('../formats/unity-mesh/index.ts')).readUnityModel(bytes),
  },
  {
    name: 'Unity Mesh asset',
    matches: isMeshAsset,
    read: async (bytes) => (await import('../formats/unity-mesh/asset.ts')).decodeMeshAsset(bytes),
  },
  {
    name: 'OBJ',
    matches: isObj,
    read: async (bytes, path, context) =>
      (await import('../formats/obj/index.ts')).decodeObj(
        bytes,
        // People rename an OBJ together with its library, which leaves the old name inside.
        (name) => readSibling([name], path, context) ?? readSibling([`${parse(path).name}.mtl`], path, context),
        context.warn.bind(context),
      ),
  },
];

function unknownFormat(readers: ModelReader[]): AssetError {
  const formats = readers.map(({ name }) => name).join(', ');
  return new AssetError(
    'unknown-format',
    `It is not a model that vrkiln reads (${formats}). Export it as one of those.`,
  );
}

/** A model as its file has it, in whichever format the content shows. Its images are not looked for yet. */
export async function readModel(path: string, context: ReadContext, moreReaders: ModelReader[] = []): Promise<Model> {
  const readers = [...moreReaders, ...READERS];
  const bytes = context.read(path);
  refusePlaceholder(bytes);
  const reader = readers.find(({ matches }) => matches(bytes));
  if (!reader) throw unknownFormat(readers);
  const model = await context.stage('decode', () => reader.read(bytes, path, context));
  for (const image of model.materials.flatMap(imagesOf)) image.folder ??= dirname(path);
  return model;
}

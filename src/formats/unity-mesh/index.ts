import type { Model } from '../../data/model/model.ts';
import { meshFromUnity, modelOfUnityMeshes, modelOfUnityModel } from './to-model.ts';
import { decodeUnityMesh } from './unm.ts';
import { decodeUnityModel } from './unmo.ts';

export function readUnityMesh(bytes: Uint8Array): Model {
  return modelOfUnityMeshes('unitymesh', [meshFromUnity(decodeUnityMesh(bytes), 'Mesh')]);
}

export function readUnityModel(bytes: Uint8Array): Model {
  return modelOfUnityModel(decodeUnityModel(bytes));
}

import type { Model } from '../../data/model/model.ts';
import type { ReadableFormat } from '../format.ts';
import { isMeshAsset, isUnityMesh, isUnityModel } from './signatures.ts';

export const unityMesh: ReadableFormat<Model> = {
  name: 'UnityMesh',
  kinds: ['models'],
  extensions: ['.unm', '.unitymesh'],
  matches: isUnityMesh,
  read: async ({ head }) => (await import('./index.ts')).readUnityMesh(head),
};

export const unityModel: ReadableFormat<Model> = {
  name: 'UnityModel',
  kinds: ['models'],
  extensions: ['.unmo', '.unitymodel'],
  matches: isUnityModel,
  read: async ({ head }) => (await import('./index.ts')).readUnityModel(head),
};

export const meshAsset: ReadableFormat<Model> = {
  name: 'Unity Mesh asset',
  kinds: ['models'],
  extensions: ['.asset'],
  listed: 'never',
  matches: isMeshAsset,
  read: async ({ head }) => (await import('./asset.ts')).decodeMeshAsset(head),
};

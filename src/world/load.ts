import { dirname } from 'node:path';
import type { ReadContext } from '../core/context.ts';
import { mirrorTransform } from '../formats/unity-mesh/mirror.ts';
import type { Transform } from '../model/model.ts';
import { type Assembly, assemble } from './assemble.ts';
import { type ModelReader, ProjectAssets } from './assets.ts';
import { type Choice, chooseFile } from './choose-file.ts';
import type { Hierarchy } from './hierarchy.ts';
import { UnityProject } from './project.ts';

export interface Loaded extends Assembly {
  project: UnityProject;
}

interface Opened {
  assets: ProjectAssets;
  hierarchy: Hierarchy;
  format: 'unity' | 'prefab' | 'unitypackage';
}

export const isGzip = (start: Uint8Array): boolean => start[0] === 0x1f && start[1] === 0x8b;

async function openPackage(path: string, context: ReadContext): Promise<ReadContext | null> {
  const file = context.open(path);
  const start = new Uint8Array(Math.min(2, file.size));
  file.readSync(start, 0);
  if (!isGzip(start)) return null;
  const { decodeUnityPackage } = await import('../formats/unity-read/package.ts');
  const { packageContext } = await import('./package-context.ts');
  return packageContext(path, await decodeUnityPackage(context.read(path)), context);
}

async function open(input: string, choice: Choice, context: ReadContext, readModel: ModelReader): Promise<Opened> {
  const isFolder = context.typeOf(input) === 'folder';
  const inPackage = isFolder ? null : await openPackage(input, context);
  const holdsMany = isFolder || inPackage !== null;
  const path = holdsMany ? chooseFile(input, choice, new UnityProject(input, inPackage ?? context)) : input;
  const assets = new ProjectAssets(new UnityProject(dirname(path), inPackage ?? context), readModel);
  const hierarchy = holdsMany ? await assets.readAny(path) : await assets.read(path);
  const isScene = /\.unity$/i.test(path);
  // Avatars are often saved switched off, so that several can share a scene.
  if (!isScene && hierarchy.root >= 0) hierarchy.objects[hierarchy.root].active = true;
  return { assets, hierarchy, format: inPackage ? 'unitypackage' : isScene ? 'unity' : 'prefab' };
}

/** A scene, prefab, project folder or package as one model. */
export async function loadUnityAsset(
  input: string,
  choice: Choice,
  context: ReadContext,
  readModel: ModelReader,
): Promise<Loaded> {
  const { assets, hierarchy, format } = await open(input, choice, context, readModel);
  const assembly = await assemble(hierarchy.objects, assets, format, choice.purpose === 'avatar');
  assets.project.warnOfUnresolved();
  return { ...assembly, project: assets.project };
}

/** Each object's local transform, mirrored back out of Unity's space. Names that repeat are left out. */
export async function readPrefabPose(
  path: string,
  context: ReadContext,
  readModel: ModelReader,
): Promise<Map<string, Transform>> {
  const { assets, hierarchy } = await open(path, { purpose: 'avatar' }, context, readModel);
  assets.project.warnOfUnresolved();
  const pose = new Map<string, Transform>();
  const repeated = new Set<string>();
  for (const [index, object] of hierarchy.objects.entries()) {
    if (object.removed || index === hierarchy.root) continue;
    if (pose.has(object.name)) repeated.add(object.name);
    pose.set(object.name, mirrorTransform(object));
  }
  for (const name of repeated) pose.delete(name);
  return pose;
}

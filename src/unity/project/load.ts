import { dirname } from 'node:path';
import type { ReadContext } from '../../core/context.ts';
import type { Transform } from '../../data/model/model.ts';
import { mirrorTransform } from '../../formats/unity-mesh/mirror.ts';
import { isUnityPackage } from '../../formats/unity-yaml/signatures.ts';
import { type Assembly, assemble } from './assemble.ts';
import { type ModelReader, ProjectAssets } from './assets.ts';
import { type Choice, chooseFile } from './choose-file.ts';
import type { Hierarchy } from './hierarchy.ts';
import { nothingToDraw, UnityProject } from './project.ts';

export interface Loaded extends Assembly {
  project: UnityProject;
}

export interface UnityInput {
  path: string;
  /** Null for a folder. */
  bytes: Buffer | null;
}

interface Opened {
  assets: ProjectAssets;
  hierarchy: Hierarchy;
  format: 'unity' | 'prefab' | 'unitypackage';
}

export const unityInput = (path: string, context: ReadContext): UnityInput => ({
  path,
  bytes: context.typeOf(path) === 'folder' ? null : context.read(path),
});

async function openPackage(path: string, bytes: Buffer, context: ReadContext): Promise<ReadContext> {
  const { decodeUnityPackage } = await import('../../formats/unity-yaml/package.ts');
  const { packageContext } = await import('./package-context.ts');
  return packageContext(path, await decodeUnityPackage(bytes), context);
}

async function open(input: UnityInput, choice: Choice, context: ReadContext, readModel: ModelReader): Promise<Opened> {
  const inPackage =
    input.bytes && isUnityPackage(input.bytes) ? await openPackage(input.path, input.bytes, context) : null;
  const inside = inPackage ?? context;
  const bytes = inPackage ? null : input.bytes;
  const path = bytes ? input.path : chooseFile(input.path, choice, new UnityProject(input.path, inside));
  const assets = new ProjectAssets(new UnityProject(dirname(path), inside), readModel);
  const hierarchy = bytes ? await assets.read(path, bytes) : await assets.readAny(path);
  const isScene = /\.unity$/i.test(path);
  const root = isScene ? undefined : hierarchy.objects[hierarchy.root];
  // A prefab keeps the state and the place that it had in some scene, where avatars are often switched off.
  if (root) root.active = true;
  if (root && choice.purpose === 'avatar') root.translation = [0, 0, 0];
  return { assets, hierarchy, format: inPackage ? 'unitypackage' : isScene ? 'unity' : 'prefab' };
}

/** A scene, prefab, project folder or package as one model. */
export async function loadUnityAsset(
  input: UnityInput,
  choice: Choice,
  context: ReadContext,
  readModel: ModelReader,
): Promise<Loaded> {
  const { assets, hierarchy, format } = await open(input, choice, context, readModel);
  const assembly = await assemble(hierarchy.objects, assets, format, choice.purpose === 'avatar');
  if (choice.purpose === 'avatar' && assembly.model.meshes.length === 0) throw nothingToDraw(assets.project.faults);
  assets.project.warnOfUnresolved();
  return { ...assembly, project: assets.project };
}

/** Each object's local transform, mirrored back out of Unity's space. Names that repeat are left out. */
export async function readPrefabPose(
  path: string,
  context: ReadContext,
  readModel: ModelReader,
): Promise<Map<string, Transform>> {
  const { assets, hierarchy } = await open(unityInput(path, context), { purpose: 'avatar' }, context, readModel);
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

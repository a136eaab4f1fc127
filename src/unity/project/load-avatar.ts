import { dirname } from 'node:path';
import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import type { Transform } from '../../data/model/model.ts';
import { type Assembly, assemble } from './assemble.ts';
import { ProjectAssets } from './assets.ts';
import { chooseFile, listNames } from './choose-file.ts';
import { type FoundAvatar, findAvatars } from './find-avatars.ts';
import { avatarRoots, type GameObject, membersOf, UNMOVED } from './hierarchy.ts';
import { nothingToDraw, UnityProject } from './project.ts';
import { formatOf, isScene, unityInput } from './unity-input.ts';

/** Which avatar of an input is wanted. */
export interface AvatarChoice {
  /** The user's pick: the name of a file or of an avatar. */
  prefab?: string;
  /** One of `listAvatars`. */
  part?: string;
}

interface OpenedAvatar {
  assets: ProjectAssets;
  /** All of its file's objects. */
  objects: GameObject[];
  /** Its top object, or -1 where it is a whole scene. */
  root: number;
  format: string;
}

export type UnityAvatar = OpenedAvatar & Assembly;

export function listAvatars(path: string, prefab: string | undefined, context: ReadContext): Promise<FoundAvatar[]> {
  return context.oncePerRun(JSON.stringify(['avatars', path, prefab]), (reading) =>
    findAvatars(unityInput(path, reading), prefab, reading),
  );
}

async function chooseAvatar(
  path: string,
  { prefab, part }: AvatarChoice,
  context: ReadContext,
): Promise<FoundAvatar | undefined> {
  const avatars = await listAvatars(path, prefab, context);
  if (part !== undefined) {
    const found = avatars.find(({ name }) => name === part);
    if (found) return found;
    throw new AssetError('no-such-asset', `It no longer holds the avatar "${part}". Run again.`);
  }
  const [first, ...others] = avatars;
  if (others.length > 0) {
    const names = listNames(others.map(({ name }) => name));
    context.warn('several-prefabs', `${first.name} was chosen. The option "prefab" picks another: ${names}`);
  }
  return first;
}

async function openAvatar(path: string, choice: AvatarChoice, context: ReadContext): Promise<OpenedAvatar> {
  const avatar = await chooseAvatar(path, choice, context);
  const input = unityInput(path, context);
  const guess = avatar || input.form === 'file' ? undefined : chooseFile(path, 'avatar', choice.prefab, context);
  guess?.warnOfOthers();
  const file = avatar?.file ?? guess?.path ?? path;
  const assets = new ProjectAssets(new UnityProject(dirname(file), context), 'avatar');
  const { objects, root: top } = await assets.readFrom(input, file);
  const root = avatarRoots(objects)[avatar?.index ?? 0] ?? (isScene(file) ? -1 : top);
  if (root >= 0) {
    // It keeps the state and the place that it had in some scene, where avatars are often switched off.
    const [x, , z] = objects[root].rotation;
    const isOnlyTurned = isScene(file) && Math.hypot(x, z) < 1e-4;
    objects[root] = { ...objects[root], parent: -1, active: true, editorOnly: false, translation: UNMOVED.translation };
    if (isOnlyTurned) objects[root].rotation = UNMOVED.rotation;
  }
  return { assets, objects, root, format: formatOf(input, file) };
}

/** One avatar of a scene, prefab, project folder or package. The caller warns of what its project lacks. */
export async function loadAvatar(path: string, choice: AvatarChoice, context: ReadContext): Promise<UnityAvatar> {
  const opened = await openAvatar(path, choice, context);
  const { assets, objects, root, format } = opened;
  const assembly = await assemble(objects, assets, format, root);
  if (assembly.model.meshes.length === 0) throw nothingToDraw(assets.project.faults);
  return { ...opened, ...assembly };
}

/** Each object's local transform. Names that repeat are left out. */
export async function readPrefabPose(path: string, context: ReadContext): Promise<Map<string, Transform>> {
  const { assets, objects, root } = await openAvatar(path, {}, context);
  assets.project.warnOfUnresolved();
  const pose = new Map<string, Transform>();
  const repeated = new Set<string>();
  for (const index of membersOf(objects, root)) {
    if (index === root) continue;
    const object = objects[index];
    if (pose.has(object.name)) repeated.add(object.name);
    pose.set(object.name, object);
  }
  for (const name of repeated) pose.delete(name);
  return pose;
}

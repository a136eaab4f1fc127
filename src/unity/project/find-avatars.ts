import { basename, dirname, extname, join } from 'node:path';
import { cached } from '../../core/cached.ts';
import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { fold } from '../../core/paths.ts';
import { ProjectAssets } from './assets.ts';
import { componentTypeOf } from './avatar-components.ts';
import { bestFile, chooseFile, filesIn } from './choose-file.ts';
import { CLASS } from './components.ts';
import { avatarRoots, type Hierarchy, membersOf } from './hierarchy.ts';
import { keyOf, UnityProject } from './project.ts';
import { isScene, type UnityInput } from './unity-input.ts';

export interface FoundAvatar {
  /** Unique in its input, whatever the letter case. */
  name: string;
  file: string;
  /** Which of the file's `avatarRoots` it is. */
  index: number;
}

const SOURCE_PREFAB = /\n {2}m_(?:SourcePrefab|ParentPrefab): \{[^}]*guid: (\w+)/g;
const REMOVES = /\n {4}m_Removed(Components|GameObjects):\s+(- |\[\s*\{)/;
/** The SDK saves a copy under such a name while it builds, and often leaves it behind. */
const BUILD_COPY = /^prefab-id-v\d/;
const MOST_NESTED = 200;

const stemOf = (path: string): string => basename(path, extname(path));

/** All that makes an avatar look and rank as it does, wherever it was put and whatever it is called. */
function fingerprintOf({ objects }: Hierarchy, root: number): string {
  const describe = (index: number): unknown[] => {
    const { translation, rotation, scale, active, mesh, materials, shapeWeights, components } = objects[index];
    const links = [mesh, ...materials].map((link) => link && keyOf(link));
    const own = index === root ? scale : [...translation, ...rotation, ...scale, Number(active)];
    const shapes = (shapeWeights ?? []).flatMap((weight, shape) => (weight ? [shape, weight] : []));
    const fields = components.map((component) => component && [component.type, ...component.values]);
    return [links, own.map((value) => Math.round(value * 1000)), shapes, fields, objects[index].enabled];
  };
  return JSON.stringify(membersOf(objects, root).map(describe));
}

class AvatarFinder {
  /** The files that could not be searched, with the cause. */
  readonly damaged = new Map<string, AssetError>();
  readonly #counts = new Map<string, number>();
  readonly #fingerprints = new Map<string, Promise<string[]>>();
  readonly #sources = new Map<string, Set<string>>();

  constructor(
    private readonly input: UnityInput,
    private readonly assets: ProjectAssets,
  ) {}

  /** How many descriptors a file has, without loading its models. Infinity where only that would tell. */
  #count(file: string, depth = 0): number {
    const known = this.#counts.get(file);
    if (known !== undefined || depth > MOST_NESTED) return known ?? 0;
    this.#counts.set(file, 0);
    const { project } = this.assets;
    let count = 0;
    try {
      for (const document of project.documentsOf(file).values()) {
        if (!document.stripped && componentTypeOf(document) === 'descriptor') count++;
        if (document.classId !== CLASS.prefabInstance) continue;
        const text = document.body.toString('latin1');
        for (const [, guid] of text.matchAll(SOURCE_PREFAB)) {
          const source = project.locate({ guid, fileId: '', from: file }, 'prefab', '');
          if (!source || !/\.prefab$/i.test(source)) continue;
          cached(this.#sources, file, () => new Set()).add(source);
          const inherited = this.#count(source, depth + 1);
          count += inherited > 0 && REMOVES.test(text) ? Infinity : inherited;
        }
      }
    } catch (error) {
      if (!(error instanceof AssetError)) throw error;
      this.damaged.set(file, error);
    }
    this.#counts.set(file, count);
    return count;
  }

  #read(file: string): Promise<Hierarchy | null> {
    return this.assets.readFrom(this.input, file).catch((error) => this.assets.project.noteUnreadable(file, error));
  }

  #fingerprintsIn(prefab: string): Promise<string[]> {
    return cached(this.#fingerprints, prefab, async () => {
      const hierarchy = await this.#read(prefab);
      return hierarchy ? avatarRoots(hierarchy.objects).map((root) => fingerprintOf(hierarchy, root)) : [];
    });
  }

  /** A scene that only shows off one of the `listed` prefabs adds no avatar. */
  async avatarsIn(file: string, listed: Set<string>): Promise<FoundAvatar[]> {
    const count = this.#count(file);
    if (count === 0) return [];
    const hierarchy = (count > 1 || isScene(file)) && (await this.#read(file));
    // One that cannot be read is listed too, so that it fails with its cause.
    if (!hierarchy) return [{ name: stemOf(file), file, index: 0 }];
    const shown = new Set<string>();
    for (const prefab of isScene(file) ? (this.#sources.get(file) ?? []) : []) {
      if (listed.has(prefab) && this.#count(prefab) > 0) {
        for (const fingerprint of await this.#fingerprintsIn(prefab)) shown.add(fingerprint);
      }
    }
    return avatarRoots(hierarchy.objects).flatMap((root, index) => {
      if (shown.size > 0 && shown.has(fingerprintOf(hierarchy, root))) return [];
      const isWhole = !isScene(file) && root === hierarchy.root;
      return [{ name: (!isWhole && hierarchy.objects[root].name) || stemOf(file), file, index }];
    });
  }

  async avatarsAmong(files: string[]): Promise<FoundAvatar[]> {
    const listed = new Set(files);
    const found: FoundAvatar[] = [];
    for (const file of files) for (const avatar of await this.avatarsIn(file, listed)) found.push(avatar);
    return found;
  }
}

/** Twins are told apart by their scene or folder, and then by number. */
function withUniqueNames(avatars: FoundAvatar[]): FoundAvatar[] {
  const taken = new Map<string, number>();
  return avatars.map((avatar) => {
    const { file } = avatar;
    const place = isScene(file) ? stemOf(file) : basename(dirname(file));
    const stem = taken.has(fold(avatar.name)) ? `${avatar.name} (${place})` : avatar.name;
    let name = stem;
    for (let count = taken.get(fold(stem)) ?? 1; taken.has(fold(name)); taken.set(fold(stem), count)) {
      name = `${stem} ${++count}`;
    }
    taken.set(fold(name), 1);
    return { ...avatar, name };
  });
}

/** Every avatar with a descriptor, the main one first. `wanted` is the name of a file or of one avatar. */
export async function findAvatars(
  input: UnityInput,
  wanted: string | undefined,
  context: ReadContext,
): Promise<FoundAvatar[]> {
  const { path, form } = input;
  const project = new UnityProject(form === 'file' ? dirname(path) : join(path, 'Assets'), context);
  const finder = new AvatarFinder(input, new ProjectAssets(project, 'avatar'));
  let found: FoundAvatar[] = form === 'file' ? await finder.avatarsAmong([path]) : [];
  // The SDK's samples, in Packages, are not the project's own avatars.
  for (const files of form === 'file' ? [] : filesIn(path, ['.prefab', '.unity'], context)) {
    const own = files.filter((file) => !BUILD_COPY.test(basename(file)));
    if (found.length === 0)
      found = await finder.avatarsAmong(own.sort((a, b) => Number(isScene(a)) - Number(isScene(b))));
  }
  const avatars = withUniqueNames(found);
  const named = avatars.filter(({ name }) => wanted !== undefined && fold(name) === fold(wanted));
  if (named.length > 0) return named;
  if (form === 'file' || (avatars.length === 0 && wanted === undefined)) return avatars;

  const { path: chosen } = chooseFile(path, 'avatar', wanted, context);
  if (wanted !== undefined) return withUniqueNames(await finder.avatarsAmong([chosen]));
  for (const [file, { code, message }] of finder.damaged) {
    context.warn(code, `${context.display(file)} is left out. ${message}`);
  }
  const files = [...new Set(avatars.map(({ file }) => file))];
  const main = files.includes(chosen) ? chosen : bestFile(path, files, 'avatar', context);
  return avatars.sort((a, b) => Number(b.file === main) - Number(a.file === main));
}

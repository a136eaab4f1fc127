import { basename, extname, join } from 'node:path';
import { AssetError } from '../../core/errors.ts';
import { nearNames } from '../../core/near-names.ts';
import { fold, portablePath, withForwardSlashes } from '../../core/paths.ts';
import { holdsSceneDescriptor } from './components.ts';
import { WORLD_PREFAB_GUID } from './prefab-instance.ts';
import type { UnityProject } from './project.ts';

/** What is wanted of a folder or package that holds several things. */
export interface Choice {
  purpose: 'world' | 'avatar';
  /** The user's pick: a file's name, or the end of its path. */
  name?: string;
}

const MODELS = ['.fbx', '.vrm', '.glb', '.gltf', '.obj'];
const EXTENSIONS = { world: [['.unity'], ['.prefab']], avatar: [['.prefab'], ['.unity'], MODELS] };
const OPTION = { world: 'scene', avatar: 'prefab' };
const SECONDARY = /example|sample(?!scene\.)|demo|(?<![a-z])test|vrcsdk|plugins|quest|android|mobile|kisekae/i;
/** Where people keep their own scenes, unlike those that come with what they install. */
const OWN_PLACE = /^Assets\/(_?scenes?\/)?[^/]+$/i;
/** Every new VRChat project has this scene, with a floor and four other objects. Many leave it as it is. */
const TEMPLATE = { stem: 'vrcdefaultworldscene', mostBytes: 28_000 };
const UPLOADED = '\n  blueprintId: wrld_';
const MOST_LISTED = 8;

const stemOf = (path: string): string => fold(basename(path, extname(path)));

function named(name: string, paths: string[], root: string): string {
  const wanted = `/${fold(withForwardSlashes(name))}`;
  const endings = (path: string): string[] => [path, path.slice(0, -extname(path).length)];
  const found = paths.find((path) => endings(fold(withForwardSlashes(path))).some((form) => form.endsWith(wanted)));
  if (found) return found;
  const near = nearNames(
    name,
    paths.map((path) => basename(path)),
  );
  throw new AssetError('no-such-asset', `${basename(root)} holds no "${name}". Did you mean: ${near.join(', ')}?`);
}

/** Signs that a file is the main one, most telling first. */
function signsOf(path: string, root: string, { purpose }: Choice, project: UnityProject, listed: string): number[] {
  const bytes = project.context.read(path);
  const inside = portablePath(root, path);
  const isWhole =
    purpose === 'world'
      ? holdsSceneDescriptor(bytes) || bytes.includes(WORLD_PREFAB_GUID)
      : bytes.includes('\n  ViewPosition:');
  const signs = [
    stemOf(path) === stemOf(root),
    stemOf(path) !== TEMPLATE.stem || bytes.length > TEMPLATE.mostBytes,
    isWhole && !SECONDARY.test(inside),
    listed.includes(inside),
    !SECONDARY.test(inside),
    OWN_PLACE.test(inside),
    isWhole,
    bytes.includes(UPLOADED),
    stemOf(root).includes(stemOf(path)),
  ];
  return [...signs.map(Number), bytes.length];
}

function compareSigns(first: number[], second: number[]): number {
  return second.map((sign, at) => sign - first[at]).find((difference) => difference !== 0) ?? 0;
}

/** A variant that nothing else uses is what its package was exported for; its base only came along. */
function preferVariant(best: string, others: string[], project: UnityProject): string {
  const guid = project.guidOf(best);
  const variants = others.filter((path) => guid && project.context.read(path).includes(`100100000, guid: ${guid}`));
  return variants.length === 1 && others.length === 1 ? variants[0] : best;
}

/** The scene, prefab or model that a project folder or a package stands for. */
export function chooseFile(root: string, choice: Choice, project: UnityProject): string {
  const { context } = project;
  const assets = join(root, 'Assets');
  const folders = context.typeOf(assets) === 'folder' ? [assets, join(root, 'Packages')] : [root];
  const lists = EXTENSIONS[choice.purpose].flatMap((extensions) =>
    folders.map((folder) => (): string[] => context.findFiles(folder, { extensions, depth: 32 })),
  );
  if (choice.name !== undefined)
    return named(
      choice.name,
      lists.flatMap((list) => list()),
      root,
    );
  const paths = lists.find((list) => list().length > 0)?.() ?? [];
  if (paths.length === 0) {
    throw new AssetError(
      'no-scene',
      'It holds no Unity scene or prefab. Name a .unity or .prefab file, or a project folder.',
    );
  }
  if (paths.length === 1) return paths[0];

  const buildSettings = join(root, 'ProjectSettings', 'EditorBuildSettings.asset');
  const listed = context.typeOf(buildSettings) === 'file' ? context.read(buildSettings).toString() : '';
  const [best, ...rest] = paths
    .map((path) => ({ path, signs: signsOf(path, root, choice, project, listed) }))
    .sort((first, second) => compareSigns(first.signs, second.signs))
    .map(({ path }) => path);
  const chosen = stemOf(best) === stemOf(root) ? best : preferVariant(best, rest, project);
  const others = [best, ...rest].filter((path) => path !== chosen).map((path) => basename(path));
  context.warn(
    `several-${OPTION[choice.purpose]}s`,
    `${portablePath(root, chosen)} was chosen. The option "${OPTION[choice.purpose]}" picks another: ` +
      `${others.slice(0, MOST_LISTED).join(', ')}${others.length > MOST_LISTED ? ', ...' : '.'}`,
  );
  return chosen;
}

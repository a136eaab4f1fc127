import { basename, extname, join } from 'node:path';
import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { nearNames } from '../../core/near-names.ts';
import { fold, portablePath, withForwardSlashes } from '../../core/paths.ts';
import { holdsSceneDescriptor } from './components.ts';
import { WORLD_PREFAB_GUID } from './prefab-instance.ts';
import { UnityProject } from './project.ts';

type Purpose = 'world' | 'avatar';

export interface ChosenFile {
  path: string;
  /** Names the files that were passed over, unless the user chose. */
  warnOfOthers(): void;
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
function signsOf(path: string, root: string, purpose: Purpose, context: ReadContext, listed: string): number[] {
  const bytes = context.read(path);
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

export const listNames = (names: string[]): string =>
  `${names.slice(0, MOST_LISTED).join(', ')}${names.length > MOST_LISTED ? ', ...' : '.'}`;

/** A list for the project's own files and one for those of its packages. */
export function filesIn(root: string, extensions: string[], context: ReadContext): string[][] {
  const assets = join(root, 'Assets');
  const folders = context.typeOf(assets) === 'folder' ? [assets, join(root, 'Packages')] : [root];
  return folders.map((folder) => context.findFiles(folder, { extensions, depth: 32 }));
}

/** The likeliest to be the main one. */
export function bestFile(root: string, paths: string[], purpose: Purpose, context: ReadContext): string {
  if (paths.length === 1) return paths[0];
  const buildSettings = join(root, 'ProjectSettings', 'EditorBuildSettings.asset');
  const listed = context.typeOf(buildSettings) === 'file' ? context.read(buildSettings).toString() : '';
  const [best, ...rest] = paths
    .map((path) => ({ path, signs: signsOf(path, root, purpose, context, listed) }))
    .sort((first, second) => compareSigns(first.signs, second.signs))
    .map(({ path }) => path);
  return stemOf(best) === stemOf(root) ? best : preferVariant(best, rest, new UnityProject(root, context));
}

/** The scene, prefab or model that a project folder or a package stands for. `name` is the user's pick. */
export function chooseFile(root: string, purpose: Purpose, name: string | undefined, context: ReadContext): ChosenFile {
  const lists = EXTENSIONS[purpose].map((extensions) => (): string[][] => filesIn(root, extensions, context));
  if (name !== undefined)
    return {
      path: named(
        name,
        lists.flatMap((list) => list().flat()),
        root,
      ),
      warnOfOthers() {},
    };
  let paths: string[] | undefined;
  for (const list of lists) paths ??= list().find((found) => found.length > 0);
  if (!paths && purpose === 'avatar' && context.archiveOf(root) === root) {
    throw new AssetError('no-subject', 'It holds no scene, prefab or model, so it serves only the packages beside it.');
  }
  if (!paths) {
    throw new AssetError(
      'no-scene',
      'It holds no Unity scene or prefab. Name a .unity or .prefab file, or a project folder.',
    );
  }
  const path = bestFile(root, paths, purpose, context);
  const others = paths.filter((other) => other !== path).map((other) => basename(other));
  const option = OPTION[purpose];
  const message = `${portablePath(root, path)} was chosen. The option "${option}" picks another: ${listNames(others)}`;
  return { path, warnOfOthers: () => others.length > 0 && context.warn(`several-${option}s`, message) };
}

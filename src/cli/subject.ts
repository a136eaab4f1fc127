import { resolve } from 'node:path';
import type { ReadContext } from '../core/context.ts';
import type { KindName } from '../core/descriptors.ts';
import { UsageError } from '../core/errors.ts';
import type { Options } from '../core/options.ts';
import { catalog, kinds } from '../engine/catalog.ts';
import { kindOfInput } from '../engine/inspect.ts';
import { suggest } from '../engine/manifest/mistakes.ts';
import { recipeOf } from '../engine/plan/assets.ts';
import { statOf } from '../engine/store/stamps.ts';
import type { PictureOptions } from '../preview/options.ts';
import type { Invocation } from './invocation.ts';
import { parseSettings } from './settings.ts';

/** What `render` and `view` are asked to show. */
export interface Subject {
  path: string;
  kind: KindName;
  picture: PictureOptions;
  load(context: ReadContext): Promise<unknown>;
}

/** With both an avatar and a world, the avatar is the input and the world its setting. */
function chooseInput(invocation: Invocation): { path: string; kind: KindName; setting: Options } {
  const [input] = invocation.args;
  const given: Partial<Record<KindName, string>> = {
    models: invocation.text('avatar'),
    worlds: invocation.text('world'),
  };
  for (const path of Object.values(given)) {
    if (path !== undefined && !statOf(path)) throw new UsageError(`${path}: there is no such file.`);
  }
  if (input !== undefined) {
    const detected = kindOfInput(input);
    // A prefab or a package beside --avatar can only be meant as the world.
    const kind = detected === 'models' && given.models ? 'worlds' : detected;
    if (!given.models && !given.worlds) return { path: input, kind, setting: {} };
    if (!(kind in given) || given[kind]) throw new UsageError('Give one input, or one avatar and one world.');
    given[kind] = input;
  }
  if (given.models) return { path: given.models, kind: 'models', setting: { world: given.worlds } };
  if (given.worlds) return { path: given.worlds, kind: 'worlds', setting: {} };
  throw new UsageError('Say what to show: a file, --avatar FILE or --world FILE.');
}

function flagsOf(invocation: Invocation): Options {
  const repeated = (name: string): string[] | undefined => (invocation.text(name) ? invocation.list(name) : undefined);
  return definedOnly({
    ...Object.fromEntries(['width', 'height', 'yaw', 'pitch'].map((name) => [name, invocation.number(name)])),
    ...Object.fromEntries(
      ['view', 'background', 'style', 'frame', 'pose'].map((name) => [name, invocation.text(name)]),
    ),
    stretch: repeated('stretch'),
    materialTextures: repeated('materialTexture'),
  });
}

const definedOnly = (options: Options): Options =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));

const without = (shape: object, options: Options): Options =>
  Object.fromEntries(Object.entries(options).filter(([name]) => !Object.hasOwn(shape, name)));

export async function chooseSubject(invocation: Invocation): Promise<Subject> {
  const { path, kind, setting } = chooseInput(invocation);
  const settings = await parseSettings(invocation.list('set'));
  const flags = { ...flagsOf(invocation), ...definedOnly(setting) };
  const { job, staging, outputs } = catalog[kind];
  const known = Object.keys({ ...outputs.png.shape, ...staging.shape, ...job.shape });
  const unknown = Object.keys({ ...settings, ...flags }).find((name) => !known.includes(name));
  if (unknown) throw new UsageError(`"${unknown}" is not an option for ${kind}. ${suggest(unknown, known)}`);

  // A drawing has two widths: the flag is the picture's, and the setting is the line's.
  const options = { ...settings, ...without(outputs.png.shape, flags) };
  const png = { ...without(job.shape, settings), ...flags };
  const { recipe, mistakes } = recipeOf(kind, [{ options, outputs: { png: {} } }], { png }, []);
  if (mistakes.length > 0) {
    const nameOf = (keys: PropertyKey[]): string => keys.slice(keys[0] === 'outputs' ? 2 : 0).join('.');
    throw new UsageError(mistakes.map((mistake) => `${nameOf(mistake.path)} ${mistake.message}`).join('\n'));
  }
  return {
    path,
    kind,
    picture: recipe.steps[0].options as PictureOptions,
    load: async (context) => (await kinds[kind].body()).load(resolve(path), recipe.options, context),
  };
}

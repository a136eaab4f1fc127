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
import { loadOne } from '../engine/task/members.ts';
import type { PictureOptions } from '../preview/options.ts';
import type { Invocation } from './invocation.ts';
import { parseSettings } from './settings.ts';

/** What `render` and `view` are asked to show. */
export interface Subject {
  path: string;
  kind: KindName;
  /** `png`, or `portrait` for a model's head, bust or body. */
  output: string;
  /** The job's options. */
  options: Options;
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

const POINT = 'three numbers, such as 0,1.5,3';

/** PowerShell passes 1,2,3 on with spaces for its commas. */
function readPoint(text: string): number[] | undefined {
  const numbers = text.match(/[^\s,[\]]+/g)?.map(Number);
  return numbers?.length === 3 && numbers.every(Number.isFinite) ? numbers : undefined;
}

function flagsOf(invocation: Invocation): Options {
  const repeated = (name: string): string[] | undefined => (invocation.text(name) ? invocation.list(name) : undefined);
  return definedOnly({
    ...Object.fromEntries(['width', 'height', 'yaw', 'pitch', 'fov'].map((name) => [name, invocation.number(name)])),
    ...Object.fromEntries(
      ['view', 'background', 'style', 'frame', 'pose', 'expression', 'up', 'facing'].map((name) => [
        name,
        invocation.text(name),
      ]),
    ),
    eye: invocation.parsed('eye', POINT, readPoint),
    target: invocation.parsed('target', POINT, readPoint),
    stretch: repeated('stretch'),
    materialTextures: repeated('materialTexture'),
  });
}

const definedOnly = (options: Options): Options =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));

const without = (shape: object, options: Options): Options =>
  Object.fromEntries(Object.entries(options).filter(([name]) => !Object.hasOwn(shape, name)));

const PORTRAIT_FRAMES: unknown[] = ['head', 'bust', 'body'];

/** `--set slapsplat=true` or `--set slapsplat.fit=true` shows that output, as a job that has it would. */
function shippedOutputs(names: string[], settings: Options): Record<string, Options> {
  const asked = names.filter((name) => settings[name]);
  return Object.fromEntries(
    asked.map((name) => [name, typeof settings[name] === 'object' ? (settings[name] as Options) : {}]),
  );
}

export async function chooseSubject(invocation: Invocation): Promise<Subject> {
  const { path, kind, setting } = chooseInput(invocation);
  const settings = await parseSettings(invocation.list('set'));
  const flags = { ...flagsOf(invocation), ...definedOnly(setting) };
  const { job, staging, outputs } = catalog[kind];
  const output = 'portrait' in outputs && PORTRAIT_FRAMES.includes(flags.frame ?? settings.frame) ? 'portrait' : 'png';
  const { shape } = outputs[output];
  const shippable = (kinds[kind].shipped ?? []).filter((name) => name in outputs);
  const known = [...Object.keys({ ...shape, ...staging.shape, ...job.shape }), ...shippable];
  const unknown = Object.keys({ ...settings, ...flags }).find((name) => !known.includes(name));
  if (unknown) throw new UsageError(`"${unknown}" is not an option for ${kind}. ${suggest(unknown, known)}`);

  // A drawing has two widths: the flag is the picture's, and the setting is the line's.
  const options = { ...without(output === 'png' ? {} : shape, settings), ...without(shape, flags) };
  const picture = { ...without(output === 'png' ? job.shape : {}, settings), ...flags };
  const wanted = { ...shippedOutputs(shippable, settings), [output]: {} };
  const { recipe, mistakes } = recipeOf(kind, [{ options, outputs: wanted }], { [output]: picture }, []);
  if (mistakes.length > 0) {
    const nameOf = (keys: PropertyKey[]): string =>
      keys.slice(keys[0] !== 'outputs' ? 0 : keys[1] === output ? 2 : 1).join('.');
    throw new UsageError(mistakes.map((mistake) => `${nameOf(mistake.path)} ${mistake.message}`).join('\n'));
  }
  const input = { path: resolve(path), kind, options: recipe.options };
  return {
    path,
    kind,
    output,
    options: recipe.options,
    picture: recipe.steps.find((step) => step.output === output)?.options as PictureOptions,
    load: async (context) => (await loadOne(input, invocation.text('member'), context)).source,
  };
}

import type { KindName } from '../../core/descriptors.ts';
import { type Diagnostic, UsageError } from '../../core/errors.ts';
import type { Options } from '../../core/options.ts';
import { isWithin, portablePath } from '../../core/paths.ts';
import { detectKind } from '../../files/detect.ts';
import { catalog, KIND_NAMES, kindsWithOutput, OUTPUT_NAMES } from '../catalog.ts';
import { budgetOf, wholeJobOptions } from '../job/options.ts';
import { check, suggest } from '../manifest/mistakes.ts';
import { DiskIndex } from '../store/disk-index.ts';
import type { Folders } from '../task/task.ts';
import { assetOf, type Recipe, recipeOf } from './assets.ts';
import { compilePattern, type Match, withDistinctNames } from './patterns.ts';
import { type Plan, refuseNameClashes, unreadableNotices } from './plan.ts';

export interface Conversion {
  inputs: string[];
  to: string[];
  /** Job options by name, and each output's options under its name. */
  options: Options;
}

const optionNames = (kind: KindName): string[] =>
  Object.keys({ ...wholeJobOptions.shape, ...catalog[kind].job.shape, ...catalog[kind].staging.shape });

function checkKeys({ to, options }: Conversion, kinds: KindName[]): void {
  const known = new Set(
    kinds.flatMap((kind) => [
      ...optionNames(kind),
      ...to.flatMap((output) => Object.keys(catalog[kind].outputs[output].shape).map((key) => `${output}.${key}`)),
    ]),
  );
  for (const [key, value] of Object.entries(options)) {
    if (OUTPUT_NAMES.includes(key) && !to.includes(key))
      throw new UsageError(`"${key}" has options, but is not in --to.`);
    const isGroup = to.includes(key) && typeof value === 'object';
    for (const name of isGroup ? Object.keys(value ?? {}).map((inner) => `${key}.${inner}`) : [key]) {
      const qualified = [...known].find((right) => right.endsWith(`.${name}`));
      if (!known.has(name) && qualified) throw new UsageError(`"${name}" is an output's option. Set "${qualified}".`);
      if (!known.has(name)) throw new UsageError(`There is no option "${name}". ${suggest(name, [...known])}`);
    }
  }
}

/** With inputs of several kinds, each takes the options that it knows. */
function recipeFor(kind: KindName, { to, options }: Conversion): Recipe {
  const layer = { options, outputs: Object.fromEntries(to.map((output) => [output, {}])) };
  const { recipe, mistakes } = recipeOf(kind, [layer], options as Record<string, Options>, []);
  mistakes.push(...check(wholeJobOptions, { budget: options.budget }, []).mistakes);
  if (mistakes.length === 0) return recipe;
  const lines = mistakes.map(({ path, message }) => `${path.filter((key) => key !== 'outputs').join('.')} ${message}`);
  throw new UsageError(lines.join('\n'));
}

/** Patterns are expanded here too, since Windows shells leave them alone. */
function findInputs(index: DiskIndex, typedInputs: string[], kind: KindName | undefined): Match[] {
  const found = new Map<string, Match>();
  for (const typed of typedInputs) {
    const matches = compilePattern(index, typed).expand(kind);
    if (matches.length === 0) throw new UsageError(`${typed}: there is no such file.`);
    for (const match of matches) found.set(match.path, match);
  }
  return withDistinctNames([...found.values()]);
}

export function planConversion(conversion: Conversion, folders: Folders): Plan {
  const { to } = conversion;
  const unknown = to.find((output) => !OUTPUT_NAMES.includes(output));
  if (unknown !== undefined) throw new UsageError(`There is no output "${unknown}". ${suggest(unknown, OUTPUT_NAMES)}`);
  const possible = KIND_NAMES.filter((kind) => to.every((output) => kindsWithOutput(output).includes(kind)));
  if (possible.length === 0)
    throw new UsageError(`No kind of input gives all of ${to.join(', ')}. Convert each kind apart.`);
  const certain = possible.length === 1 ? possible[0] : undefined;

  const index = new DiskIndex(folders);
  const inputs = findInputs(index, conversion.inputs, certain).map((match) => ({
    ...match,
    kind: certain ?? detectKind(match.path),
  }));
  const kinds = possible.filter((kind) => inputs.some((input) => (input.kind ?? possible[0]) === kind));
  checkKeys(conversion, kinds);
  const recipes = new Map(kinds.map((kind) => [kind, recipeFor(kind, conversion)]));

  const assets = inputs.map(({ path, name, kind }) => {
    const input = portablePath(folders.base, path) || '.';
    const identity = { job: 'convert', input, assetPath: name, guidSeed: `\0convert\0${path}`, origin: null };
    return assetOf(identity, recipes.get(kind ?? possible[0]) as Recipe);
  });
  const refused = refuseNameClashes(assets);
  for (const [position, { kind }] of inputs.entries()) if (!kind) refused.set(assets[position], UNKNOWN_KIND);
  const notices = unreadableNotices(index);
  const outHoldsInputs = inputs.some(({ path }) => isWithin(folders.out, path));
  const jobs = [{ name: 'convert', folder: '', budget: budgetOf(conversion.options) }];
  return {
    index: outHoldsInputs ? new DiskIndex({ ...folders, outHoldsInputs }) : index,
    origin: null,
    wants: () => false,
    assets,
    jobs,
    refused,
    notices,
  };
}

export const UNKNOWN_KIND: Diagnostic = {
  code: 'unknown-format',
  message: 'It is in no format that vrkiln reads. See docs/manifest.md.',
};

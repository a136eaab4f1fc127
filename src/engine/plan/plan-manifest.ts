import { cached } from '../../core/cached.ts';
import { isWithin, portablePath } from '../../core/paths.ts';
import { realPath } from '../../core/real-path.ts';
import { budgetOf } from '../job/options.ts';
import type { Job, Manifest } from '../manifest/manifest.ts';
import type { Mistake } from '../manifest/mistakes.ts';
import { DiskIndex } from '../store/disk-index.ts';
import { statOf } from '../store/stamps.ts';
import type { Asset, Folders } from '../task/task.ts';
import { assetOf, type Recipe, recipeOf } from './assets.ts';
import { compilePattern, type Match, type Pattern, withDistinctNames } from './patterns.ts';
import { type Plan, refuseNameClashes, unreadableNotices } from './plan.ts';

const realPathOf = (path: string): string => (statOf(path) ? realPath(path) : path);

const originOf = (manifest: Manifest, { out }: Folders): string => portablePath(out, manifest.path);

function noMatch(typed: string, startsInOut: boolean): string {
  if (startsInOut) return `"${typed}" is inside the output folder, where globs never match. Move one of them.`;
  const hint = /\p{Cc}/u.test(typed)
    ? "Put a path with backslashes in 'single quotes', or use forward slashes."
    : 'Paths are relative to the manifest.';
  return `matches nothing: ${JSON.stringify(typed)}. ${hint}`;
}

interface Inputs {
  inputs: Match[];
  wants: Plan['wants'];
}

function findInputs(index: DiskIndex, job: Job, mistakes: Mistake[]): Inputs {
  const path = ['jobs', job.name, job.kind];
  const found = new Map<string, Match>();
  const [inclusions, exclusions]: Pattern[][] = [[], []];
  const before = mistakes.length;
  for (const [position, typed] of job.patterns.entries()) {
    if (typed.startsWith('!')) {
      exclusions.push(compilePattern(index, typed.slice(1)));
      continue;
    }
    const pattern = compilePattern(index, typed);
    inclusions.push(pattern);
    const startsInOut = Boolean(pattern.start && isWithin(realPathOf(index.folders.out), realPathOf(pattern.start)));
    const matches = startsInOut ? [] : pattern.expand(job.kind);
    if (matches.length === 0) {
      mistakes.push({
        path: job.patterns.length > 1 ? [...path, position] : path,
        message: noMatch(typed, startsInOut),
      });
    }
    for (const match of matches) if (!found.has(match.path)) found.set(match.path, match);
  }
  for (const pattern of exclusions) for (const input of found.keys()) if (pattern.covers(input)) found.delete(input);
  if (found.size === 0 && mistakes.length === before) {
    mistakes.push({ path, message: 'matches nothing once its exclusions are taken away.' });
  }
  return {
    inputs: withDistinctNames([...found.values()]),
    wants: (input) =>
      inclusions.some(({ matches }) => matches(input)) && !exclusions.some(({ covers }) => covers(input)),
  };
}

/** The positions in `job.overrides` that apply to each input. */
function matchOverrides(index: DiskIndex, job: Job, inputs: Match[], mistakes: Mistake[]): Map<string, number[]> {
  const applying = new Map(inputs.map(({ path }) => [path, [] as number[]]));
  for (const [position, { pattern: typed }] of job.overrides.entries()) {
    const pattern = compilePattern(index, typed);
    // Most overrides name one input, and a manifest may have one for each.
    const exact = pattern.start ? [] : pattern.expand(job.kind).filter(({ path }) => applying.has(path));
    const matches = exact.length > 0 ? exact : inputs.filter(({ path }) => pattern.matches(path));
    for (const { path } of matches) applying.get(path)?.push(position);
    if (matches.length === 0 && inputs.length > 0) {
      const example = portablePath(index.folders.base, inputs[0].path);
      const message = `matches none of the job's inputs. Give its path from the manifest, such as ${example}.`;
      mistakes.push({ path: ['jobs', job.name, 'overrides', typed], inKey: true, message });
    }
  }
  return applying;
}

function planJob(index: DiskIndex, manifest: Manifest, job: Job, inputs: Match[], mistakes: Mistake[]): Asset[] {
  const overrides = matchOverrides(index, job, inputs, mistakes);
  const origin = originOf(manifest, index.folders);
  const recipes = new Map<string, Recipe>();
  return inputs.map(({ path, name }) => {
    const positions = overrides.get(path) ?? [];
    const recipe = cached(recipes, positions.join(), () => {
      const layers = [job, ...positions.map((position) => job.overrides[position])];
      const result = recipeOf(job.kind, layers, manifest.defaults, ['jobs', job.name]);
      mistakes.push(...result.mistakes);
      return result.recipe;
    });
    const input = portablePath(manifest.base, path) || '.';
    const identity = {
      job: job.name,
      input,
      assetPath: `${job.name}/${name}`,
      // macOS spells accents in another Unicode form, and a GUID must not depend on the system.
      guidSeed: [manifest.namespace, job.name, input].join('\0').normalize('NFC'),
      origin,
    };
    return assetOf(identity, recipe);
  });
}

export function planManifest(manifest: Manifest, folders: Folders): Plan {
  const index = new DiskIndex(folders);
  const mistakes: Mistake[] = [];
  let assets: Asset[] = [];
  const tests: Plan['wants'][] = [];
  for (const job of manifest.jobs) {
    const { inputs, wants } = findInputs(index, job, mistakes);
    assets = assets.concat(planJob(index, manifest, job, inputs, mistakes));
    tests.push(wants);
  }
  if (mistakes.length > 0) throw manifest.refuse(mistakes);
  const jobs = manifest.jobs.map(({ name, options }) => ({ name, folder: `${name}/`, budget: budgetOf(options) }));
  return {
    index,
    origin: originOf(manifest, folders),
    wants: (path) => tests.some((wants) => wants(path)),
    assets,
    jobs,
    refused: refuseNameClashes(assets),
    notices: unreadableNotices(index),
  };
}

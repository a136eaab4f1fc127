import { homedir } from 'node:os';
import { basename, join, posix, resolve } from 'node:path';
import { fold, isWithin } from '../../core/paths.ts';
import type { Handover } from '../store/hand-over.ts';
import type { Held } from '../store/holdings.ts';
import { guidSeedOf, isInputsOwn, keepSeed, outputsOf, sourceFromOut, sourceOf } from '../store/ownership.ts';
import { statOf } from '../store/stamps.ts';
import type { Asset, Folders } from '../task/task.ts';
import type { Plan } from './plan.ts';
import { isSameJob, Recognition } from './recognise.ts';

export interface Sorted {
  /** The assets whose record is under the name that the plan proposed. */
  settled: Asset[];
  strays: Asset[];
  /** The records that are no settled asset's. */
  others: Held[];
}

/** Deleting an asset's files frees its name. */
function holdsName({ record }: Held, folders: Folders): boolean {
  const outputs = outputsOf(record);
  if (outputs.length === 0) return statOf(sourceOf(record, folders)) !== null;
  return outputs.some(({ path }) => statOf(join(folders.out, path)));
}

/** The proposed name, then the same in a folder named after the input's own, which is numbered if need be. */
function* namesFor({ assetPath, input }: Asset, jobFolder: string, base: string): Generator<string, never> {
  yield assetPath;
  const name = assetPath.slice(jobFolder.length);
  const above = resolve(base, input, ...name.split('/').map(() => '..'));
  // Outputs are published, so the user's name stays out of them. Unity skips a folder that starts with a dot.
  const label = isWithin(above, homedir()) ? 'other' : basename(above).replace(/^\.+/, '') || 'other';
  for (let count = 1; ; count++) yield posix.join(jobFolder, count === 1 ? label : `${label}-${count}`, name);
}

/** Gives each stray the outputs that it already has, wherever they are, or else a name and a seed of its own. */
export async function placeStrays(
  plan: Plan,
  { settled, strays: sought, others }: Sorted,
  signal?: AbortSignal,
): Promise<Map<Asset, Handover>> {
  const { folders } = plan.index;
  const inputsOwn = others.filter(({ record }) => isInputsOwn(record));
  const found = await new Recognition(sought, inputsOwn, folders).run(signal);
  for (const asset of found.keys()) plan.refused.delete(asset);
  const strays = sought.filter((asset) => !plan.refused.has(asset));
  const handovers = new Map<Asset, Handover>();
  const heldAt = new Map(others.map((held) => [fold(held.assetPath), held]));
  const owners = new Map(settled.map((asset) => [fold(asset.assetPath), asset]));
  for (const [asset, { assetPath }] of found) owners.set(fold(assetPath), asset);
  const seeds = new Set([
    ...settled.map(({ guidSeed }) => guidSeed),
    ...others.map(({ record }) => guidSeedOf(record)),
  ]);

  function isFree(name: string, asset: Asset): boolean {
    const [owner, held] = [owners.get(fold(name)), heldAt.get(fold(name))];
    return owner ? owner === asset : !(held && holdsName(held, folders));
  }

  function freeName(asset: Asset): string {
    const { folder = '' } = plan.jobs.find(({ name }) => name === asset.job) ?? {};
    const names = namesFor(asset, folder, folders.base);
    let name = names.next().value;
    while (!isFree(name, asset)) name = names.next().value;
    owners.set(fold(name), asset);
    return name;
  }

  // Those that can have their proposed name take it first, so that a namesake's second choice is not theirs.
  const canHave = new Set(strays.filter((asset) => isFree(asset.assetPath, asset)));
  for (const asset of [...canHave, ...strays.filter((other) => !canHave.has(other))]) {
    const { job, input, assetPath: proposed } = asset;
    const own = found.get(asset);
    const path = resolve(folders.base, input);
    const stays = own && isSameJob(asset, own) && (own.source === path || own.record.input === input);
    const to = stays ? own.assetPath : freeName(asset);
    if (own && guidSeedOf(own.record)) keepSeed(asset, own.record);
    else while (seeds.has(asset.guidSeed)) asset.guidSeed += `\0${to.normalize('NFC')}`;
    asset.assetPath = own?.assetPath ?? to;

    const identity = { job, input, source: sourceFromOut(asset, folders), guidSeed: asset.guidSeed };
    if (own && (own.source !== path || own.assetPath !== to)) {
      handovers.set(asset, { to, record: { ...own.record, ...identity } });
    } else if (!own && heldAt.has(fold(to))) {
      handovers.set(asset, { to, record: { version: 1, ...identity, steps: {} } });
    }
    if (!stays && to !== proposed) {
      plan.notices.push(`${proposed} names another input's outputs, so those of ${input} are named ${to}.`);
    }
  }
  return handovers;
}

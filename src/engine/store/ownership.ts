// Whose a record is. Records from 0.1.0 lack `source` and `guidSeed`, so both are also worked out from their steps.

import { dirname, isAbsolute, resolve } from 'node:path';
import { portablePath } from '../../core/paths.ts';
import { isWholeJob } from '../catalog.ts';
import type { Asset, AssetRecord, Folders, OutputVersion } from '../task/task.ts';

/** The manifests that last asked for its steps, as paths from `out`. Null stands for `convert`. */
export const originsOf = ({ steps }: AssetRecord): (string | null)[] => [
  ...new Set(Object.values(steps).map(({ origin }) => origin)),
];

export const outputsOf = (record: AssetRecord | undefined): OutputVersion[] =>
  Object.values(record?.steps ?? {}).flatMap(({ outputs }) => outputs);

export const guidSeedOf = (record: AssetRecord): string | undefined =>
  record.guidSeed ?? Object.values(record.steps).find(({ guidSeed }) => guidSeed)?.guidSeed;

export const sourceFromOut = ({ input }: Asset, { base, out }: Folders): string =>
  portablePath(out, resolve(base, input));

/** The absolute path of its input. */
export function sourceOf(record: AssetRecord, { base, out }: Folders): string {
  if (record.source !== undefined) return resolve(out, record.source);
  const [origin] = originsOf(record);
  if (origin) return resolve(dirname(resolve(out, origin)), record.input);
  const seeded = guidSeedOf(record)?.split('\0')[2] ?? '';
  return isAbsolute(seeded) ? seeded : resolve(base, record.input);
}

export const isOfWholeJob = ({ steps }: AssetRecord): boolean => Object.keys(steps).some(isWholeJob);

/** False for an archive's further members, and for the outputs of a whole job. */
export const isInputsOwn = (record: AssetRecord): boolean =>
  (record.member === undefined || record.members !== undefined) && !isOfWholeJob(record);

/** A seed starts with the namespace, which is the manifest's to change. The rest stays for the asset's life. */
export function keepSeed(asset: Asset, record: AssetRecord): void {
  const seed = guidSeedOf(record);
  if (!seed || seed === asset.guidSeed) return;
  asset.guidSeed = asset.guidSeed.slice(0, asset.guidSeed.indexOf('\0')) + seed.slice(seed.indexOf('\0'));
}

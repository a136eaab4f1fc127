import { UsageError } from '../../core/errors.ts';
import { compileGlob } from '../../engine/plan/glob.ts';
import type { BenchCase } from './case.ts';
import { type BenchResult, type Effort, measure } from './measure.ts';

/** The files in `cases/`. */
const AREAS = [
  'archives',
  'avatars',
  'mesh-codecs',
  'model-readers',
  'pictures',
  'splat-formats',
  'swatches',
  'trails',
  'unity-read',
  'unity-write',
  'vrchat',
];
const EFFORT: Effort = { time: 120, iterations: 5 };
/** Larger than a core's own caches, like the data that real assets bring. */
const COPY_BYTES = 2 ** 25;

/** A filter is part of a name or a glob. Several may be joined by commas or bars. */
export async function chooseCases(filters: string[]): Promise<BenchCase[]> {
  const areas: { cases: BenchCase[] }[] = await Promise.all(AREAS.map((area) => import(`./cases/${area}.ts`)));
  const all = areas.flatMap(({ cases }) => cases).sort((a, b) => a.name.localeCompare(b.name, 'en'));
  const chosen = new Set(filters.length > 0 ? [] : all);
  for (const filter of filters.flatMap((text) => (text.includes('{') ? text : text.split(/[,|]/))).filter(Boolean)) {
    const test = compileGlob(filter);
    const matches = all.filter(
      ({ name }) => name.includes(filter.toLowerCase()) || [name, ...name.split('/')].some(test),
    );
    if (matches.length === 0) {
      throw new UsageError(`--filter "${filter}" matches none of ${all.map(({ name }) => name).join(', ')}.`);
    }
    for (const match of matches) chosen.add(match);
  }
  return all.filter((candidate) => chosen.has(candidate));
}

export async function measureCase({ name, prepare }: BenchCase): Promise<BenchResult> {
  const prepared = await prepare();
  try {
    return await measure(name, prepared, EFFORT);
  } finally {
    prepared.dispose?.();
  }
}

/** The speed that no codec can pass for long, in bytes a second. */
export async function measureMemoryCopy(): Promise<number> {
  const [source, target] = [new Uint8Array(COPY_BYTES).fill(1), new Uint8Array(COPY_BYTES)];
  return (await measure('copy', { run: () => target.set(source), bytes: COPY_BYTES, items: 1, item: 'copies' }, EFFORT))
    .bytesPerSecond;
}

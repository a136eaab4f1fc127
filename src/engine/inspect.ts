import { resolve } from 'node:path';
import type { KindName } from '../core/descriptors.ts';
import { AssetError, type Diagnostic, UsageError } from '../core/errors.ts';
import type { Stats } from '../core/stats.ts';
import { detectKind } from '../files/detect.ts';
import { kinds } from './catalog.ts';
import { recipeOf } from './plan/assets.ts';
import { UNKNOWN_KIND } from './plan/plan-conversion.ts';
import { standalone } from './standalone.ts';
import { statOf } from './store/stamps.ts';

/** The kind of a file named on the command line. */
export function kindOfInput(path: string): KindName {
  if (!statOf(path)) throw new UsageError(`${path}: there is no such file.`);
  const kind = detectKind(path);
  if (!kind) throw new AssetError(UNKNOWN_KIND.code, UNKNOWN_KIND.message);
  return kind;
}

/** What a file holds: the same figures as a report's `stats`. */
export async function inspect(path: string): Promise<Stats & { warnings: Diagnostic[] }> {
  const kind = kindOfInput(path);
  const { load, describe } = await kinds[kind].body();
  const { options } = recipeOf(kind, [], {}, []).recipe;
  const { value, warnings } = await standalone({}, async (context) =>
    describe(await load(resolve(path), options, context), context),
  );
  return { ...value, warnings };
}

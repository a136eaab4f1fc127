import { resolve } from 'node:path';
import type { KindName } from '../core/descriptors.ts';
import { AssetError, type Diagnostic, UsageError } from '../core/errors.ts';
import type { Options } from '../core/options.ts';
import type { Stats } from '../core/stats.ts';
import { detectKind } from '../files/detect.ts';
import { catalog, kinds } from './catalog.ts';
import { check } from './manifest/mistakes.ts';
import { UNKNOWN_KIND } from './plan/plan-conversion.ts';
import { standalone } from './standalone.ts';
import { statOf } from './store/stamps.ts';
import { loadOne } from './task/members.ts';

/** The kind of a file named on the command line. */
export function kindOfInput(path: string): KindName {
  if (!statOf(path)) throw new UsageError(`${path}: there is no such file.`);
  const kind = detectKind(path);
  if (!kind) throw new AssetError(UNKNOWN_KIND.code, UNKNOWN_KIND.message);
  return kind;
}

export interface InspectOptions {
  /** Job options, as for `convert`. The figures are those after them. */
  set?: Options;
  /** Which asset of an archive, a package or a scene. The first by default. */
  member?: string;
  /** Further folders that the file may name textures in. */
  allow?: string[];
}

export interface Inspection extends Stats {
  /** Which one this is and all that there are, where the file holds several assets. */
  member?: string;
  members?: string[];
  warnings: Diagnostic[];
}

function jobOptionsOf(kind: KindName, set: Options): Options {
  const { value, mistakes } = check(catalog[kind].job, { ...set }, []);
  if (mistakes.length === 0) return value;
  throw new UsageError(mistakes.map(({ path, message }) => `${path.join('.')} ${message}`).join('\n'));
}

/** What a file holds: the same figures as a report's `stats`. */
export async function inspect(
  path: string,
  { set = {}, member: wanted, allow }: InspectOptions = {},
): Promise<Inspection> {
  const kind = kindOfInput(path);
  const input = { path: resolve(path), kind, options: jobOptionsOf(kind, set) };
  const { describe } = await kinds[kind].body();
  const { value, warnings } = await standalone({ allow }, async (context) => {
    const { source, member, members } = await loadOne(input, wanted, context);
    return { ...(await describe(source, context)), ...(member && { member, members }) };
  });
  return { ...value, warnings };
}

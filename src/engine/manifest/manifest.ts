import { dirname, resolve } from 'node:path';
import * as z from 'zod/mini';
import type { KindName } from '../../core/descriptors.ts';
import type { UsageError } from '../../core/errors.ts';
import { isRecord } from '../../core/is-record.ts';
import type { Options } from '../../core/options.ts';
import { fold, resolveTyped } from '../../core/paths.ts';
import { catalog, KIND_NAMES } from '../catalog.ts';
import { check, type Mistake, suggest } from './mistakes.ts';
import { jobSchema, manifestSchema, TOP_LEVEL_KEYS } from './schema.ts';
import { readYamlFile } from './yaml-file.ts';

/** Options as they were typed, with no defaults, so that one layer can go over another. */
export interface Layer {
  options: Options;
  /** `false` takes an output away. */
  outputs: Record<string, Options | false>;
}

export interface Job extends Layer {
  name: string;
  kind: KindName;
  patterns: string[];
  overrides: (Layer & { pattern: string })[];
}

export interface Manifest {
  path: string;
  base: string;
  out: string;
  namespace: string;
  /** Absolute. */
  allow: string[];
  defaults: Record<string, Options | null>;
  jobs: Job[];
  refuse(mistakes: Mistake[]): UsageError;
}

/** What Windows forbids in a folder's name, and the names that vrkiln itself uses in `out`. */
const BAD_JOB_NAME =
  /^$|^[. ]|[. ]$|[<>:"/\\|?*\p{Cc}]|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|^(report\.json|index\.html)$/iu;

function layerOf({ outputs = [], ...options }: Options): Layer {
  const entries = [outputs]
    .flat()
    .flatMap((item) => (typeof item === 'string' ? [[item, {}]] : Object.entries(item as Options)));
  return {
    options,
    outputs: Object.fromEntries(entries.map(([name, value]) => [name, value === true || value === null ? {} : value])),
  };
}

/** One kind's name may be a picture option of another, as `trails` is. */
function kindsOf(fields: Options): KindName[] {
  const named = KIND_NAMES.filter((kind) => kind in fields);
  return named.filter((kind) => !named.some((other) => kind in catalog[other].staging.shape));
}

function checkJob(name: string, fields: Options, earlierNames: Set<string>): Mistake[] {
  const path = ['jobs', name];
  if (BAD_JOB_NAME.test(name)) {
    return [{ path, inKey: true, message: "cannot name a folder on every system. Use letters, digits, '-' and '_'." }];
  }
  if (earlierNames.has(fold(name))) {
    return [{ path, inKey: true, message: 'differs from another job only in letter case. Rename one.' }];
  }
  earlierNames.add(fold(name));
  const [kind, other] = kindsOf(fields);
  if (other) return [{ path: [...path, other], inKey: true, message: `cannot go with "${kind}". Make two jobs.` }];
  if (kind) return check(jobSchema(kind), fields, path).mistakes;
  const stray = Object.keys(fields).find((key) =>
    KIND_NAMES.some((right) => right.startsWith(key.toLowerCase().slice(0, 3))),
  );
  return stray
    ? [{ path: [...path, stray], inKey: true, message: `is not a known key. ${suggest(stray, KIND_NAMES)}` }]
    : [{ path, inKey: true, message: `has no inputs. Give it one of ${KIND_NAMES.join(', ')}.` }];
}

function jobOf(name: string, fields: Options): Job {
  const [kind] = kindsOf(fields);
  const { [kind]: patterns, overrides, ...rest } = fields;
  return {
    name,
    kind,
    patterns: [patterns as string | string[]].flat(),
    overrides: Object.entries(overrides ?? {}).map(([pattern, layer]) => ({ pattern, ...layerOf(layer) })),
    ...layerOf(rest),
  };
}

/** Reads a manifest, and throws a `UsageError` with the line and column of each mistake in it. */
export function readManifest(path: string): Manifest {
  const file = readYamlFile(path);
  // People park anchors under a key of their own. One that starts like a real key is more likely a slip.
  const isTemplate = (key: string): boolean =>
    key.startsWith('x-') || (!TOP_LEVEL_KEYS.some((real) => real.startsWith(key.slice(0, 3))) && file.holdsAnchor(key));
  const data = isRecord(file.data)
    ? Object.fromEntries(Object.entries(file.data).filter(([key]) => !isTemplate(key)))
    : (file.data ?? {});

  const topLevel = check(manifestSchema(z.looseObject({})), data, []);
  const fields = data as Partial<Pick<Manifest, 'out' | 'namespace' | 'allow' | 'defaults'>> & { jobs?: unknown };
  const jobs = Object.entries(isRecord(fields.jobs) ? fields.jobs : {}).filter((entry): entry is [string, Options] =>
    isRecord(entry[1]),
  );
  const names = new Set<string>();
  const mistakes = topLevel.mistakes.concat(jobs.flatMap(([name, job]) => checkJob(name, job, names)));
  if (mistakes.length === 0 && jobs.length === 0) mistakes.push({ path: ['jobs'], message: 'is empty. Add a job.' });
  if (mistakes.length > 0) throw file.refuse(mistakes);

  const base = dirname(resolve(path));
  return {
    path: resolve(path),
    base,
    out: resolveTyped(base, fields.out ?? 'out'),
    namespace: fields.namespace ?? '',
    allow: [fields.allow ?? []].flat().map((folder) => resolveTyped(base, folder)),
    defaults: fields.defaults ?? {},
    jobs: jobs.map(([name, job]) => jobOf(name, job)),
    refuse: file.refuse,
  };
}

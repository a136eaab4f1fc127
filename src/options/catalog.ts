import type { KindName } from '../core/context.ts';
import type { KindOptions } from './fields.ts';
import { models } from './models.ts';
import { splats } from './splats.ts';
import { trails } from './trails.ts';
import { worlds } from './worlds.ts';

export const catalog: Record<KindName, KindOptions> = { splats, models, worlds, trails };

export const KIND_NAMES = Object.keys(catalog) as KindName[];

export const OUTPUT_NAMES = [...new Set(KIND_NAMES.flatMap((kind) => Object.keys(catalog[kind].outputs)))];

export const kindsWithOutput = (output: string): KindName[] =>
  KIND_NAMES.filter((kind) => Object.hasOwn(catalog[kind].outputs, output));

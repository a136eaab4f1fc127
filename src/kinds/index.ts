import type { KindDescriptor } from '../core/descriptors.ts';
import { models } from './models/descriptor.ts';
import { splats } from './splats/descriptor.ts';
import { trails } from './trails/descriptor.ts';
import { worlds } from './worlds/descriptor.ts';

export const kinds: Record<string, KindDescriptor> = { splats, models, worlds, trails };

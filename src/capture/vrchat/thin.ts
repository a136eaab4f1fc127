import type { ReadContext } from '../../core/context.ts';
import type { SplatSource } from '../../data/splat/source.ts';
import { readTable, type SplatTable } from '../../data/splat/table.ts';
import { limitSplats } from '../filters.ts';

export const thinSplats = (
  source: SplatSource,
  count: number,
  minOpacity: number,
  context: ReadContext,
): Promise<SplatTable> => readTable(limitSplats(source, count), minOpacity, context);

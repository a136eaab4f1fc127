import type { ReadContext } from '../../core/context.ts';

/** Any context reads a package as a folder. */
export const packageContext = (_root: string, _assets: unknown, outer: ReadContext): ReadContext => outer;

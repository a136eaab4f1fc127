import { join } from 'node:path';
import type { Diagnostic } from '../../core/errors.ts';
import type { OutputVersion } from '../task/task.ts';
import { holdsVersion } from './content.ts';
import { statOf } from './stamps.ts';

const isMeta = ({ path }: OutputVersion): boolean => path.endsWith('.meta');

/**
 * Sorts outputs that are no longer wanted into those that may be deleted and those that someone has
 * changed since. Unity rewrites `.meta` files by itself, so each just follows its asset.
 */
export async function sortLeftovers(
  out: string,
  outputs: OutputVersion[],
): Promise<{ removals: string[]; warnings: Diagnostic[] }> {
  const kept = new Set<string>();
  const present = outputs.filter(({ path }) => statOf(join(out, path))?.isFile());
  for (const output of present.filter((candidate) => !isMeta(candidate))) {
    const path = join(out, output.path);
    const stats = statOf(path);
    if (output.edited || !stats || !(await holdsVersion(path, stats, output))) kept.add(output.path);
  }
  return {
    removals: present.map(({ path }) => path).filter((path) => !kept.has(path.replace(/\.meta$/, ''))),
    warnings: [...kept].map((path) => ({
      code: 'kept-edited-file',
      message: `${path} is no longer an output, but it has been edited, so it was kept. Delete it if it is not needed.`,
    })),
  };
}

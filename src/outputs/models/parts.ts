import { AssetError } from '../../core/errors.ts';

/** What goes before the suffix of each of several files of one kind. */
export const partInfix = (index: number): string => (index === 0 ? '' : `.part${index + 1}`);

export function nothingDrawn(): AssetError {
  return new AssetError('nothing-drawn', 'It has no visible triangles. Check that it was exported with its meshes.');
}

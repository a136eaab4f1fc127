import { AssetError } from '../../core/errors.ts';

export function nothingDrawn(): AssetError {
  return new AssetError('nothing-drawn', 'It has no visible triangles. Check that it was exported with its meshes.');
}

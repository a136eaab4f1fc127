import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import type { SplatSource } from '../../splat/source.ts';
import { floatPlySource } from '../ply/float-splats.ts';
import { readPlyHeader } from '../ply/header.ts';

export async function readPly(path: string, context: ReadContext): Promise<SplatSource> {
  const file = context.open(path);
  const source = floatPlySource(file, readPlyHeader(file));
  if (source) return source;
  throw new AssetError(
    'point-cloud',
    'It is a point cloud or a mesh, with no splat sizes or rotations. Export a Gaussian splat PLY instead.',
  );
}

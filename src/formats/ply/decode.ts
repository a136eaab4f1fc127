import type { InputFile, ReadContext } from '../../core/context.ts';
import type { SplatSource } from '../../data/splat/source.ts';
import { floatPlySource } from './float-splats.ts';
import { type PlyHeader, readPlyHeader } from './header.ts';

/** Nerfstudio writes this. Brush's "Vertical axis: y" stands for the usual -y. */
const Z_UP_COMMENT = /^vertical axis: z$/i;

async function sourceOf(file: InputFile, header: PlyHeader, context: ReadContext): Promise<SplatSource> {
  const usual = floatPlySource(file, header);
  if (usual) return usual;

  const vertexNames = header.elements.find(({ name }) => name === 'vertex')?.properties.map(({ name }) => name) ?? [];
  if (vertexNames.includes('packed_position')) {
    return (await import('./compressed-splats.ts')).compressedPlySource(file, header);
  }
  const hasFaces = header.elements.some(({ name, count }) => name === 'face' && count > 0);
  if (hasFaces && !vertexNames.some((name) => /scale_/i.test(name))) {
    return (await import('./quad-splats.ts')).readQuadPly(file, header, context);
  }
  return (await import('./any-splats.ts')).anyPlySource(file, header);
}

/** Any PLY that holds splats: as properties, compressed, or as the quads of the `quads` output. */
export async function readPly(path: string, context: ReadContext): Promise<SplatSource> {
  const file = context.open(path);
  const header = readPlyHeader(file);
  const source = await sourceOf(file, header, context);
  return header.comments.some((comment) => Z_UP_COMMENT.test(comment)) ? { ...source, declaredUp: 'z' } : source;
}

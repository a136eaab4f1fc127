import type { InputFile, ReadContext } from '../../core/context.ts';
import { inBothDegrees, type SplatSource } from '../../data/splat/source.ts';
import { refuseUnfinished } from '../splat-rows/unfinished.ts';
import { floatPlySource } from './float-splats.ts';
import { fixedSize, type PlyHeader, readPlyHeader } from './header.ts';

/** Nerfstudio writes this. Brush's "Vertical axis: y" stands for the usual -y. */
const Z_UP_COMMENT = /^vertical axis: z$/i;

/** Brush's and Postshot's. */
const ANTIALIASED_COMMENT = /^(SplatRenderMode: ?mip|postshot\.anti_aliasing ?= ?1)$/i;

/** Looks at the splats' own records, if their place is known. Other elements may rightly be zeros. */
function refuseUnfinishedPly(file: InputFile, header: PlyHeader): void {
  let start = header.dataOffset;
  for (const element of header.elements) {
    const recordBytes = fixedSize(header, element);
    const end = start + element.count * (recordBytes ?? 0);
    if (!recordBytes || end > file.size) return;
    if (element.name === 'vertex' || element.name === 'sh') refuseUnfinished(file, start, end, recordBytes);
    start = end;
  }
}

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
  refuseUnfinishedPly(file, header);
  const says = (pattern: RegExp): boolean => header.comments.some((comment) => pattern.test(comment));
  return inBothDegrees(source, (version) => ({
    ...version,
    declaredUp: says(Z_UP_COMMENT) ? 'z' : undefined,
    antialiased: version.antialiased || says(ANTIALIASED_COMMENT),
  }));
}

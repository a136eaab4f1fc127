import type { OutputFile } from '../../core/context.ts';
import type { Vec3 } from '../../core/geometry.ts';
import { OverlappedWriter } from '../../formats/overlapped-writer.ts';
import { SWATCH_FLOATS, type Swatches } from './swatches.ts';

const QUAD_BYTES = 4 * 24;
const FACE_BYTES = 17;

const header = (count: number): string => `ply
format binary_little_endian 1.0
element vertex ${4 * count}
property float x
property float y
property float z
property float s
property float t
property uchar red
property uchar green
property uchar blue
property uchar alpha
element face ${count}
property list uchar uint vertex_indices
end_header
`;

/** Writes each swatch as a coloured quad, for editing in Blender. `center` becomes the origin. */
export async function writeQuads(file: OutputFile, swatches: Swatches, center: Vec3): Promise<void> {
  const { arena, count, records, rotations } = swatches;
  if (!rotations) throw new Error('These swatches were read without their rotations.');
  using _ = arena.scope();
  await using writer = new OverlappedWriter(file, arena);
  await writer.append(header(count));

  for (let first = 0; first < count; ) {
    // The kernel takes four at a time.
    const length = Math.min(4 * Math.ceil(writer.room / (4 * QUAD_BYTES)), count - first);
    const firstRecord = records.byteOffset + 4 * SWATCH_FLOATS * first;
    const firstRotation = rotations.byteOffset + 16 * first;
    arena.kernels.encodeQuadVertices(firstRecord, firstRotation, length, ...center, writer.address);
    await writer.advance(length * QUAD_BYTES);
    first += length;
  }
  for (let first = 0; first < count; ) {
    const length = Math.min(Math.ceil(writer.room / FACE_BYTES), count - first);
    arena.kernels.encodeQuadFaces(first, length, writer.address);
    await writer.advance(length * FACE_BYTES);
    first += length;
  }
  await writer.flush();
}

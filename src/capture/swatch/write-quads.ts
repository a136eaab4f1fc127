import type { OutputFile } from '../../core/context.ts';
import type { Vec3 } from '../../core/geometry.ts';
import { BlockWriter } from '../../formats/block-writer.ts';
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
  await file.write(header(count));
  await using writer = new BlockWriter(file, arena, header(count).length);

  async function writeEach(bytes: number, encode: (first: number, length: number) => void): Promise<void> {
    for (let first = 0; first < count; ) {
      const length = Math.min(Math.ceil(writer.room / bytes), count - first);
      encode(first, length);
      await writer.add(length * bytes);
      first += length;
    }
  }
  await writeEach(QUAD_BYTES, (first, length) => {
    const firstRecord = records.byteOffset + 4 * SWATCH_FLOATS * first;
    arena.kernels.encodeQuadVertices(firstRecord, rotations.byteOffset + 16 * first, length, ...center, writer.target);
  });
  await writeEach(FACE_BYTES, (first, length) => arena.kernels.encodeQuadFaces(first, length, writer.target));
  await writer.finish();
}

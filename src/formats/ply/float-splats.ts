import type { InputFile, ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { Runs } from '../../data/splat/runs.ts';
import type { SplatCursor, SplatSource } from '../../data/splat/source.ts';
import type { PlyHeader } from './header.ts';
import { findSplatLayout } from './splat-layout.ts';

/**
 * The usual 3DGS PLY: little-endian floats, vertices first. Its bytes are rows already, so they are
 * read straight into the consumer's memory. Null for any other PLY.
 */
export function floatPlySource({ path, size }: InputFile, header: PlyHeader): SplatSource | null {
  const [vertex] = header.elements;
  if (header.encoding !== 'binary_little_endian' || vertex?.name !== 'vertex') return null;
  if (
    vertex.properties.some(({ name, type, lengthType }) => type !== 'float' || lengthType || /filter_3d$/i.test(name))
  )
    return null;
  const found = findSplatLayout(vertex.properties.map(({ name }) => name));
  if (!found) return null;

  const { count } = vertex;
  const rowBytes = 4 * found.layout.stride;
  const present = Math.floor((size - header.dataOffset) / rowBytes);
  if (present < count) {
    throw new AssetError(
      'truncated',
      `The file is cut short: its header claims ${count} splats, but it holds ${present}. Copy or export it again.`,
    );
  }

  function open(context: ReadContext): SplatCursor {
    const file = context.open(path);
    // Reading from the very start lets the file be hashed on the way.
    file.readSync(new Uint8Array(header.dataOffset), 0);
    const runs = new Runs(count);
    async function read(rows: Float32Array): Promise<number> {
      let reading: Promise<void> | undefined;
      const taken = runs.take(Math.floor(rows.byteLength / rowBytes), (first, length, done) => {
        const into = new Uint8Array(rows.buffer, rows.byteOffset + done * rowBytes, length * rowBytes);
        // A sample's runs are too short to be worth handing to another thread.
        if (runs.isSample) file.readSync(into, header.dataOffset + first * rowBytes);
        else reading = file.read(into, header.dataOffset + first * rowBytes);
      });
      await reading;
      return taken;
    }
    return { read, sample: runs.sample, overlaps: true };
  }
  return { format: 'ply', count, ...found, open };
}

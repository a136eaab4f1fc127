import { gunzipSync } from 'node:zlib';
import { HEADER_BYTES, streamWidths } from '../../../formats/spz/format.ts';
import { loadZstd } from '../../../formats/spz/zstd.ts';
import { encodeSplats, type Splats } from '../../../library/splats.ts';

/** An SPZ of version 4. `coordinateSystem` labels its axes, and changes no coordinate. */
export async function spzVersion4Of(splats: Splats, coordinateSystem?: number): Promise<Buffer> {
  const { compress } = await loadZstd();
  const plain = gunzipSync(await encodeSplats(splats, 'spz'));
  const sizes = streamWidths(4, splats.shDegree)
    .map((width) => width * plain.readUInt32LE(8))
    .filter(Boolean);
  let end = HEADER_BYTES;
  const frames = sizes.map((size) => {
    end += size;
    return compress(plain.subarray(end - size, end), 3);
  });
  const extension = Uint32Array.from(coordinateSystem ? [0xadbe0003, 4, coordinateSystem] : []);
  const header = Buffer.alloc(32);
  plain.copy(header, 0, 0, HEADER_BYTES);
  header[4] = 4;
  header.set([coordinateSystem ? 2 : 0, frames.length, header.length + extension.byteLength], 14);
  const table = Uint32Array.from(frames.flatMap(({ length }, index) => [length, 0, sizes[index], 0]));
  return Buffer.concat([header, Buffer.from(extension.buffer), Buffer.from(table.buffer), ...frames]);
}

import { ZSTD_HEADER_BYTES } from '../../../formats/spz/format.ts';
import { encodeSplats, type Splats } from '../../../library/splats.ts';

/** An SPZ of version 4. `coordinateSystem` labels its axes, and changes no coordinate. */
export async function spzVersion4Of(splats: Splats, coordinateSystem?: number): Promise<Buffer> {
  const file = await encodeSplats(splats, 'spz-4');
  if (!coordinateSystem) return file;
  const extension = Buffer.from(Uint32Array.of(0xadbe0003, 4, coordinateSystem).buffer);
  file[14] |= 2;
  file.writeUInt32LE(ZSTD_HEADER_BYTES + extension.length, 16);
  return Buffer.concat([file.subarray(0, ZSTD_HEADER_BYTES), extension, file.subarray(ZSTD_HEADER_BYTES)]);
}

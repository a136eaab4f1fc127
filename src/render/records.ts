import type { Uploads } from './layer.ts';

/** Splats a texture row, as in splat-records.wgsl. Textures, unlike storage buffers, hold millions everywhere. */
export const ROW = 2048;
/** Each upload is staged in a copy, which this keeps small. */
const ROWS_AN_UPLOAD = 256;

/** Room for one record a splat, `ROW` to a row. A record is one word, or whole texels of four. */
export function recordTexture(uploads: Uploads, recordBytes: number, count: number, usage: number): GPUTexture {
  return uploads.texture({
    size: [ROW * Math.ceil(recordBytes / 16), Math.ceil(count / ROW)],
    format: recordBytes === 4 ? 'r32uint' : 'rgba32uint',
    usage: GPUTextureUsage.TEXTURE_BINDING | usage,
  });
}

/** Fills the start of a `recordTexture`. */
export function writeRecords(queue: GPUQueue, texture: GPUTexture, records: ArrayBufferView, count: number): void {
  const recordBytes = records.byteLength / count;
  const texelsEach = texture.width / ROW;
  const bytesPerRow = ROW * recordBytes;
  for (let row = 0; row * ROW < count; ) {
    const left = count - row * ROW;
    const [columns, rows] = left < ROW ? [left, 1] : [ROW, Math.min(ROWS_AN_UPLOAD, Math.floor(left / ROW))];
    const data = new Uint8Array(records.buffer, records.byteOffset + row * bytesPerRow, columns * rows * recordBytes);
    queue.writeTexture({ texture, origin: [0, row] }, data, { bytesPerRow }, [columns * texelsEach, rows]);
    row += rows;
  }
}

export function uploadRecords(uploads: Uploads, records: ArrayBufferView, count: number): GPUTextureView {
  const texture = recordTexture(uploads, records.byteLength / count, count, GPUTextureUsage.COPY_DST);
  writeRecords(uploads.toolkit.device.queue, texture, records, count);
  return texture.createView();
}

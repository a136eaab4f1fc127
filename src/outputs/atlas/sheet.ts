import { loadSharp } from '../../formats/image/sharp.ts';
import { SHEET_SIDE, type Size } from './layout.ts';

const CLEAR = { r: 0, g: 0, b: 0, alpha: 0 };
const DECODED_AT_ONCE = 4;

export interface Tile {
  left: number;
  top: number;
  read(): Buffer;
}

/** Every sheet is full size, so that a cell's UV rectangle never changes as the sheet fills. */
export async function drawSheet(tiles: Tile[], cell: Size, asJpeg: boolean): Promise<Buffer> {
  const sharp = loadSharp();
  const pixels = Buffer.alloc(SHEET_SIDE ** 2 * 4);
  const waiting = tiles.values();
  async function drawTiles(): Promise<void> {
    for (const { left, top, read } of waiting) {
      const tile = await sharp(read())
        .ensureAlpha()
        .resize({ ...cell, fit: 'contain', background: CLEAR })
        .raw()
        .toBuffer();
      const rowBytes = cell.width * 4;
      for (let row = 0; row < cell.height; row++)
        tile.copy(pixels, ((top + row) * SHEET_SIDE + left) * 4, row * rowBytes, (row + 1) * rowBytes);
    }
  }
  await Promise.all(Array.from({ length: DECODED_AT_ONCE }, drawTiles));
  const sheet = sharp(pixels, { raw: { width: SHEET_SIDE, height: SHEET_SIDE, channels: 4 } });
  return (asJpeg ? sheet.flatten().jpeg({ quality: 90, chromaSubsampling: '4:4:4' }) : sheet.png()).toBuffer();
}

import potpack from 'potpack';
import { AssetError } from '../../core/errors.ts';
import type { Tile } from './tiles.ts';

/** Texels of its own texture around each tile, so that filtering and mipmaps take in no neighbour. It is one compressed block. */
export const PADDING = 4;
const FLAT_SIDE = 8;
const SEARCH_STEPS = 14;

/** Where a tile lies on its sheet, padding and all, in texels from the top left. */
export interface Placed {
  tile: Tile;
  x: number;
  y: number;
  w: number;
  h: number;
  /** The size that its whole texture is scaled to, and the texel of that which lands at (x, y). */
  scaled: { width: number; height: number; left: number; top: number };
}

export interface Layout {
  width: number;
  height: number;
  placed: Placed[];
}

const inBlocks = (texels: number): number => Math.ceil(texels / 4) * 4;

function sized(tile: Tile, scale: number): Placed {
  if (!tile.image)
    return { tile, x: 0, y: 0, w: FLAT_SIDE, h: FLAT_SIDE, scaled: { width: 1, height: 1, left: 0, top: 0 } };
  const [width, height] = [tile.image.width, tile.image.height].map((side) => Math.max(1, Math.round(side * scale)));
  const [leastU, leastV, mostU, mostV] = tile.box;
  const [left, top] = [leastU * width, (1 - mostV) * height].map((edge) => Math.floor(edge) - PADDING);
  const [w, h] = [mostU * width - left, (1 - leastV) * height - top].map((span) => inBlocks(span + PADDING));
  return { tile, x: 0, y: 0, w, h, scaled: { width, height, left, top } };
}

/** Texels to a metre. */
const densityOf = ({ image, area, uvArea }: Tile): number =>
  Math.sqrt(((image?.width ?? 0) * (image?.height ?? 0) * uvArea) / area) || Number.MIN_VALUE;

/**
 * Packs the tiles as large as `side` allows, and never larger than they were. Where they must shrink, the finest
 * give up most: by the root of their density, so that a face stays sharper than a coat, as its maker meant.
 */
export function packTiles(tiles: Tile[], side: number): Layout {
  const densities = tiles.map((tile) => Math.sqrt(densityOf(tile)));
  const finest = Math.max(...densities.filter(Number.isFinite), Number.MIN_VALUE);
  function attempt(share: number): Layout | undefined {
    const scaleOf = (index: number): number => Math.min(1, share * Math.min(finest / densities[index], 8));
    const placed = tiles.map((tile, index) => sized(tile, scaleOf(index)));
    const { w: width, h: height } = potpack(placed);
    return Math.max(width, height) <= side ? { width, height, placed } : undefined;
  }
  let best = attempt(1);
  if (best) return best;
  for (let [step, low, high] = [0, 0, 1]; step < SEARCH_STEPS; step++) {
    const layout = attempt((low + high) / 2);
    [best, low, high] = layout ? [layout, (low + high) / 2, high] : [best, low, (low + high) / 2];
  }
  if (!best)
    throw new AssetError(
      'sheet-too-small',
      `Its ${tiles.length} materials do not fit a sheet of ${side} pixels. Raise maxTexture.`,
    );
  return best;
}

/** Points the tiles' surfaces at their places on the sheet. */
export function moveUvs({ width, height, placed }: Layout): void {
  for (const { tile, x, y, w, h, scaled } of placed) {
    for (const {
      mesh: { uv0 },
      firstVertex,
      endVertex,
    } of tile.surfaces) {
      for (let at = firstVertex * 2; at < endVertex * 2; at += 2) {
        const across = tile.image ? uv0[at] * scaled.width - scaled.left : w / 2;
        const down = tile.image ? (1 - uv0[at + 1]) * scaled.height - scaled.top : h / 2;
        uv0[at] = (x + across) / width;
        uv0[at + 1] = 1 - (y + down) / height;
      }
    }
  }
}

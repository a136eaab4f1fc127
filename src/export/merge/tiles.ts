import type { ReadContext } from '../../core/context.ts';
import { areasOf } from '../../data/model/areas.ts';
import { islandsOf } from '../../data/model/islands.ts';
import type { Material, TextureUse } from '../../data/model/model.ts';
import { readImage } from '../../files/images.ts';
import { readImageHeader } from '../../formats/image/header.ts';
import { isLossy } from '../pixels.ts';
import { withoutTexture } from '../portable-images.ts';
import type { Surface } from './pieces.ts';

/** An island that covers more repeats than this tiles. Fewer cost little to paint out in full. */
const MOST_REPEATS = 2.5;

/** The part of a texture that some surfaces show, or a flat colour. */
export interface Tile {
  material: Material;
  surfaces: Surface[];
  image?: { width: number; height: number; isLossy: boolean };
  /** The least u and v, then the greatest. */
  box: number[];
  area: number;
  uvArea: number;
}

const emptyBox = (): number[] => [Infinity, Infinity, -Infinity, -Infinity];

function widen(box: number[], u: number, v: number): void {
  box[0] = Math.min(box[0], u);
  box[1] = Math.min(box[1], v);
  box[2] = Math.max(box[2], u);
  box[3] = Math.max(box[3], v);
}

/** Moves each UV island by whole repeats to the unit square, which changes nothing that is seen. False if one tiles. */
export function gatherIslands(
  { mesh: { uv0 }, indices, firstVertex, endVertex }: Surface,
  { wrap }: TextureUse,
): boolean {
  const islands = islandsOf(
    indices.map((vertex) => vertex - firstVertex),
    endVertex - firstVertex,
  );
  const uvs = uv0.subarray(firstVertex * 2, endVertex * 2);
  const boxes = new Map([...new Set(islands)].map((island) => [island, emptyBox()]));
  const boxOf = (vertex: number): number[] => boxes.get(islands[vertex]) as number[];
  for (let vertex = 0; vertex < islands.length; vertex++) widen(boxOf(vertex), uvs[vertex * 2], uvs[vertex * 2 + 1]);
  if (![...boxes.values()].every((box) => Math.max(box[2] - box[0], 1) * Math.max(box[3] - box[1], 1) <= MOST_REPEATS))
    return false;
  for (let at = 0; at < uvs.length; at++) {
    const axis = at % 2;
    const box = boxOf(at >> 1);
    const repeat = Math.floor((box[axis] + box[axis + 2]) / 2);
    if (wrap[axis] === 'repeat') uvs[at] -= repeat;
    else if (wrap[axis] === 'mirror') uvs[at] = repeat % 2 === 0 ? uvs[at] - repeat : repeat + 1 - uvs[at];
    else if (box[axis] > 1 || box[axis + 2] < 0) uvs[at] = Number(box[axis] > 1);
  }
  return true;
}

function imageOf({ texture }: Material, context: ReadContext): Tile['image'] {
  const found = texture && readImage(texture.image, context);
  const header = found && readImageHeader(found.bytes);
  return found && header
    ? { width: header.width, height: header.height, isLossy: isLossy(found.bytes, header.format) }
    : undefined;
}

/** One tile for all the surfaces of materials that look alike. */
export function tileOf(given: Material, surfaces: Surface[], context: ReadContext): Tile {
  const image = imageOf(given, context);
  const tile = {
    material: image ? given : withoutTexture(given),
    surfaces,
    image,
    box: emptyBox(),
    area: 0,
    uvArea: 0,
  };
  for (const { mesh, indices, firstVertex, endVertex } of surfaces) {
    const { area, uvArea } = areasOf(mesh, indices);
    tile.area += area;
    tile.uvArea += uvArea;
    for (let vertex = firstVertex; vertex < endVertex; vertex++)
      widen(tile.box, mesh.uv0[vertex * 2], mesh.uv0[vertex * 2 + 1]);
  }
  return tile;
}

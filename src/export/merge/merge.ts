import { cached } from '../../core/cached.ts';
import type { ReadContext } from '../../core/context.ts';
import { areasOf } from '../../data/model/areas.ts';
import type { ImageSource, Material, Model } from '../../data/model/model.ts';
import { nothingDrawn } from '../../data/model/nothing-drawn.ts';
import { encodePixels } from '../pixels.ts';
import { withSolidsOpaque } from '../settled-materials.ts';
import { joinPieces } from './join.ts';
import { dimmedToMatch, isFlatLit, litLike } from './lighting.ts';
import { moveUvs, packTiles } from './pack.ts';
import { paintSheet } from './paint.ts';
import { piecesOf, type Surface } from './pieces.ts';
import { gatherIslands, type Tile, tileOf } from './tiles.ts';

const SHEET_NAMES = { opaque: 'Opaque', mask: 'Cutout', blend: 'Transparent', unstated: 'Opaque' };

/** Whether a surface's faces look inward, as an outline's shell does. Drawn from both sides, it would hide the model. */
function isInsideOut({ mesh: { positions, normals }, firstVertex, endVertex }: Surface): boolean {
  const middle = [0, 0, 0];
  for (let at = firstVertex * 3; at < endVertex * 3; at++) middle[at % 3] += positions[at] / (endVertex - firstVertex);
  let outward = 0;
  for (let at = firstVertex * 3; at < endVertex * 3; at++)
    outward += (positions[at] - middle[at % 3]) * (normals?.[at] ?? 0);
  return outward < 0;
}

async function sheetMaterial(tiles: Tile[], side: number, context: ReadContext): Promise<Material> {
  const { alphaMode } = tiles[0].material;
  const surfaces = tiles.flatMap((tile) => tile.surfaces);
  const areas = new Map<Material, number>();
  for (const { own, mesh, indices } of surfaces) areas.set(own, (areas.get(own) ?? 0) + areasOf(mesh, indices).area);
  const shares = [...areas].map(([material, area]) => ({ material, area }));
  const layout = packTiles(dimmedToMatch(tiles, shares), side);
  moveUvs(layout);
  const textured = tiles.filter(({ image }) => image);
  // JPEG would smear a flat colour's few texels.
  const format =
    alphaMode === 'opaque' && textured.length === tiles.length && textured.every(({ image }) => image?.isLossy)
      ? 'jpeg'
      : 'png';
  const sheet = await paintSheet(layout, context);
  const bytes = await context.stage('encode', () => encodePixels(sheet, format, alphaMode !== 'opaque'));
  const all = [...areas.keys()];
  const image = { names: [SHEET_NAMES[alphaMode]], bytes };
  return litLike(shares, {
    name: SHEET_NAMES[alphaMode],
    color: [1, 1, 1, 1],
    texture: { image, uvSet: 0, wrap: ['clamp', 'clamp'] },
    vertexColors: surfaces.some(({ showsColors }) => showsColors) ? 'linear' : 'ignored',
    alphaMode,
    cullsBack: all.some(({ cullsBack }) => cullsBack === false)
      ? false
      : all.every(({ cullsBack }) => cullsBack) || undefined,
  });
}

/** A material that keeps its own texture. Its UVs have been worked out, so its other maps no longer fit them. */
function leftAlone({ own: material, showsColors }: Surface): Material {
  const { name, color, flatColor, texture, alphaMode, alphaCutoff, cullsBack } = material;
  const plain = texture && { ...texture, uvSet: 0 as const, uvTransform: undefined };
  const vertexColors = showsColors ? 'linear' : 'ignored';
  const own = { name, color, flatColor, texture: plain, alphaMode, alphaCutoff, cullsBack, vertexColors } as const;
  return litLike([{ material, area: 1 }], own);
}

/** The model as one mesh, with one material and one sheet for each alpha mode. What tiles keeps its own. */
export async function mergeModel(given: Model, side: number, context: ReadContext): Promise<Model> {
  const model = await withSolidsOpaque(given, context);
  const pieces = context.stage('transform', () => piecesOf(model));
  const surfaces = pieces.flatMap((piece) => piece.surfaces);
  if (surfaces.length === 0) throw nothingDrawn();

  const materials: Material[] = [];
  const alone = new Map<Material, number>();
  const images = new Map<ImageSource | undefined, number>();
  const numberOf = (image: ImageSource | undefined): number => cached(images, image, () => images.size);
  const looks = new Map<string, Surface[]>();
  for (const surface of surfaces) {
    const material = surface.own;
    const { texture, color, alphaMode, alphaCutoff, emission } = material;
    if (texture && !gatherIslands(surface, texture)) {
      surface.material = cached(alone, material, () => materials.push(leftAlone(surface)) - 1);
      continue;
    }
    const look = [
      numberOf(texture?.image),
      texture?.wrap,
      color,
      alphaMode,
      alphaCutoff,
      isFlatLit(material),
      emission?.color,
      numberOf(emission?.texture?.image),
    ];
    cached(looks, JSON.stringify(look), () => []).push(surface);
  }

  const sheets = new Map<string, Tile[]>();
  for (const alike of looks.values())
    cached(sheets, alike[0].own.alphaMode, () => []).push(tileOf(alike[0].own, alike, context));
  for (const tiles of sheets.values()) {
    const own = tiles.flatMap((tile) => tile.surfaces);
    const merged = await sheetMaterial(tiles, side, context);
    const index = materials.push(merged) - 1;
    for (const surface of own) {
      const isShell = !merged.cullsBack && surface.own.cullsBack && isInsideOut(surface);
      surface.material = isShell
        ? cached(
            alone,
            merged,
            () => materials.push({ ...merged, name: `${merged.name} outline`, cullsBack: true }) - 1,
          )
        : index;
    }
  }
  return context.stage('transform', () => joinPieces(model, pieces, materials));
}

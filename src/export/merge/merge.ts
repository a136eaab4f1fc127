import { cached } from '../../core/cached.ts';
import type { ReadContext } from '../../core/context.ts';
import { srgbToLinear } from '../../core/srgb.ts';
import type { ImageSource, Material, Model } from '../../data/model/model.ts';
import { nothingDrawn } from '../../data/model/nothing-drawn.ts';
import { showsColors } from '../../data/model/vertex-colors.ts';
import { encodePixels } from '../pixels.ts';
import { joinPieces } from './join.ts';
import { moveUvs, packTiles } from './pack.ts';
import { paintSheet } from './paint.ts';
import { NO_MATERIAL, type Piece, piecesOf, type Surface } from './pieces.ts';
import { gatherIslands, type Tile, tileOf } from './tiles.ts';

const SHEET_NAMES = { opaque: 'Opaque', mask: 'Cutout', blend: 'Transparent', unstated: 'Opaque' };

/** Leaves each vertex the linear colour that its material shows, which is white where it shows none. */
function settleVertexColors({ mesh, surfaces }: Piece, materialOf: (surface: Surface) => Material): void {
  const { colors } = mesh;
  const shown = surfaces.map((surface) => showsColors(materialOf(surface), mesh));
  if (!colors || !shown.includes(true)) {
    mesh.colors = undefined;
    return;
  }
  for (const [index, surface] of surfaces.entries()) {
    const own = colors.subarray(surface.firstVertex * 4, surface.endVertex * 4);
    if (!shown[index]) own.fill(1);
    else if (!materialOf(surface).vertexColors)
      own.set(own.map((value, at) => (at % 4 === 3 ? value : srgbToLinear(value))));
  }
}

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
  const layout = packTiles(tiles, side);
  moveUvs(layout);
  const textured = tiles.filter(({ image }) => image);
  // JPEG would smear a flat colour's few texels.
  const format =
    alphaMode === 'opaque' && textured.length === tiles.length && textured.every(({ image }) => image?.isLossy)
      ? 'jpeg'
      : 'png';
  const sheet = await paintSheet(layout, context);
  const bytes = await context.stage('encode', () => encodePixels(sheet, format, alphaMode !== 'opaque'));
  const areaOf = (chosen: Tile[]): number => chosen.reduce((sum, { area }) => sum + area, 0);
  return {
    name: SHEET_NAMES[alphaMode],
    color: [1, 1, 1, 1],
    texture: { image: { names: [SHEET_NAMES[alphaMode]], bytes }, uvSet: 0, wrap: ['clamp', 'clamp'] },
    vertexColors: 'linear',
    alphaMode,
    unlit: areaOf(tiles.filter(({ material }) => material.unlit)) > areaOf(tiles) / 2,
    cullsBack: tiles.some(({ material }) => material.cullsBack === false)
      ? false
      : tiles.every(({ material }) => material.cullsBack) || undefined,
  };
}

/** A material that keeps its own texture. Its UVs have been worked out, so its other maps no longer fit them. */
function leftAlone(material: Material): Material {
  const { name, color, flatColor, texture, alphaMode, alphaCutoff, unlit, cullsBack } = material;
  const plain = texture && { image: texture.image, wrap: texture.wrap, uvSet: 0 as const };
  return {
    name,
    color,
    flatColor,
    texture: plain,
    alphaMode,
    alphaCutoff,
    unlit,
    cullsBack,
    vertexColors: 'linear',
  };
}

/** The model as one mesh, with one material and one sheet for each alpha mode. What tiles keeps its own. */
export async function mergeModel(model: Model, side: number, context: ReadContext): Promise<Model> {
  const pieces = context.stage('transform', () => piecesOf(model));
  const surfaces = pieces.flatMap((piece) => piece.surfaces);
  if (surfaces.length === 0) throw nothingDrawn();
  const originals = new Map(surfaces.map((surface) => [surface, model.materials[surface.material] ?? NO_MATERIAL]));
  const materialOf = (surface: Surface): Material => originals.get(surface) as Material;
  for (const piece of pieces) settleVertexColors(piece, materialOf);

  const materials: Material[] = [];
  const alone = new Map<Material, number>();
  const images = new Map<ImageSource | undefined, number>();
  const numberOf = (image: ImageSource | undefined): number => cached(images, image, () => images.size);
  const looks = new Map<string, Surface[]>();
  for (const surface of surfaces) {
    const material = materialOf(surface);
    const { texture, color, alphaMode, alphaCutoff, emission } = material;
    if (texture && !gatherIslands(surface, texture)) {
      surface.material = cached(alone, material, () => materials.push(leftAlone(material)) - 1);
      continue;
    }
    const look = [
      numberOf(texture?.image),
      texture?.wrap,
      color,
      alphaMode,
      alphaCutoff,
      emission?.color,
      numberOf(emission?.texture?.image),
    ];
    cached(looks, JSON.stringify(look), () => []).push(surface);
  }

  const sheets = new Map<string, Tile[]>();
  for (const alike of looks.values())
    cached(sheets, materialOf(alike[0]).alphaMode, () => []).push(tileOf(materialOf(alike[0]), alike, context));
  for (const tiles of sheets.values()) {
    const own = tiles.flatMap((tile) => tile.surfaces);
    const merged = await sheetMaterial(tiles, side, context);
    const index = materials.push(merged) - 1;
    for (const surface of own) {
      const isShell = !merged.cullsBack && materialOf(surface).cullsBack && isInsideOut(surface);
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

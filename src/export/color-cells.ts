import { cached } from '../core/cached.ts';
import type { ReadContext } from '../core/context.ts';
import { linearToSrgb, srgbToLinear } from '../core/srgb.ts';
import { isToon } from '../data/model/as-mtoon.ts';
import type { Material, Mesh, Model, TextureUse } from '../data/model/model.ts';
import { selectVertices } from '../data/model/select-vertices.ts';
import { separateSlots } from '../data/model/separate-slots.ts';
import { indexListsOf } from '../data/model/submeshes.ts';
import type { RgbaImage } from '../kernels/image.ts';
import { NO_MATERIAL } from './merge/pieces.ts';
import { encodePixels, pixelsOf, wrapped } from './pixels.ts';
import { withoutTexture } from './portable-images.ts';

/** A cell is one compressed block. */
const CELL = 4;
/** Where a triangle's corners lie in its cell, in texels. */
const CORNERS = [0.5, 0.5, 3.5, 0.5, 0.5, 3.5];
const SAMPLES_ACROSS = 16;
/** Of 255. Texels that differ by no more are one colour. */
const ALIKE = 8;
const NEARLY_WHITE = 0.9;
const WHITE = Uint8Array.of(255, 255, 255, 255);

type Colored = Mesh & { colors: Float32Array; uv0: Float32Array };

interface Cells {
  /** Three RGBA corners each. */
  cells: Uint8ClampedArray[];
  /** By triangle. */
  cellOf: number[];
}

/** The one colour that a texture has under a triangle, as sRGB bytes, or null if it varies there. */
function evenTexel(image: RgbaImage, { texture }: Material, uv0: Float32Array, corners: number[]): Uint8Array | null {
  const [columns, rows] = [image.width, image.height].map((size, axis) => {
    const places = corners.map((vertex) => Math.floor((axis ? 1 - uv0[vertex * 2 + 1] : uv0[vertex * 2]) * size));
    const [least, span] = [Math.min(...places), Math.max(...places) - Math.min(...places) + 1];
    const length = Math.min(span, SAMPLES_ACROSS);
    return Array.from({ length }, (_, step) =>
      wrapped(least + Math.floor((step * span) / length), size, texture?.wrap[axis]),
    );
  });
  const first = image.pixels.subarray((rows[0] * image.width + columns[0]) * 4).subarray(0, 4);
  const isAlike = (at: number): boolean =>
    first.every((byte, part) => Math.abs(byte - image.pixels[at + part]) <= ALIKE);
  return rows.every((row) => columns.every((column) => isAlike((row * image.width + column) * 4))) ? first : null;
}

/** A cell for each different triangle. Where there are too many, each becomes flat, in ever fewer colours. */
function cellsFor(shades: Uint8ClampedArray, most: number): Cells {
  for (let step = 0; ; step = step * 2 || 2) {
    const { cells, cellOf }: Cells = { cells: [], cellOf: [] };
    const known = new Map<string, number>();
    for (let at = 0; at < shades.length && cells.length <= most; at += 12) {
      const own = shades.subarray(at, at + 12);
      const mean = (part: number): number => (own[part] + own[part + 4] + own[part + 8]) / 3;
      const cell = step ? own.map((_, place) => Math.round(mean(place % 4) / step) * step) : own;
      cellOf.push(cached(known, cell.join(), () => cells.push(cell) - 1));
    }
    if (cells.length <= most) return { cells, cellOf };
  }
}

function paintCells(cells: Uint8ClampedArray[]): RgbaImage {
  const across = Math.ceil(Math.sqrt(cells.length));
  const [width, height] = [across * CELL, Math.ceil(cells.length / across) * CELL];
  const pixels = new Uint8ClampedArray(width * height * 4);
  for (const [index, cell] of cells.entries()) {
    for (let texel = 0; texel < CELL * CELL; texel++) {
      const [x, y] = [texel % CELL, Math.floor(texel / CELL)];
      const at = ((Math.floor(index / across) * CELL + y) * width + (index % across) * CELL + x) * 4;
      for (let part = 0; part < 4; part++)
        pixels[at + part] = cell[part] + ((cell[part + 4] - cell[part]) * x + (cell[part + 8] - cell[part]) * y) / 3;
    }
  }
  return { width, height, pixels: new Uint8Array(pixels.buffer) };
}

const isTinted = ({ colors }: Colored, vertex: number): boolean =>
  Math.min(...colors.subarray(vertex * 4, vertex * 4 + 4)) < NEARLY_WHITE;

/** Sorts out the triangles that can be shown by their corners' colours alone, which are `shades`. */
function sortTriangles(mesh: Colored, list: Uint32Array, material: Material, image: RgbaImage | null) {
  const [kept, moved, shades]: number[][] = [[], [], []];
  for (let at = 0; at < list.length; at += 3) {
    const corners = [list[at], list[at + 1], list[at + 2]];
    const texel = image ? evenTexel(image, material, mesh.uv0, corners) : WHITE;
    (texel ? moved : kept).push(...corners);
    if (!texel) continue;
    for (const vertex of corners) {
      for (const [part, byte] of texel.entries()) {
        const share = mesh.colors[vertex * 4 + part];
        shades.push(part < 3 ? linearToSrgb(srgbToLinear(byte / 255) * share) * 255 : byte * share);
      }
    }
  }
  return { kept, moved, shades: Uint8ClampedArray.from(shades) };
}

/** Points each triangle at its cell, through the vertices that `addVertex` makes. Those of a flat cell are shared. */
function pointAtCells(
  moved: number[],
  { cells, cellOf }: Cells,
  { width, height }: RgbaImage,
  addVertex: (source: number, u: number, v: number) => number,
): number[] {
  const [across, copies] = [width / CELL, new Map<number, number>()];
  const isFlat = cells.map((cell) => cell.every((byte, place) => byte === cell[place % 4]));
  return moved.map((vertex, at) => {
    const cell = cellOf[Math.floor(at / 3)];
    const corner = isFlat[cell] ? 0 : at % 3;
    const [x, y] = [cell % across, Math.floor(cell / across)].map(
      (place, axis) => place * CELL + CORNERS[corner * 2 + axis],
    );
    return cached(copies, (vertex * cells.length + cell) * 3 + corner, () =>
      addVertex(vertex, x / width, 1 - y / height),
    );
  });
}

async function cellMaterial(from: Material, sheet: RgbaImage): Promise<Material> {
  const { name, color, alphaMode, alphaCutoff, unlit, cullsBack, metallicRoughness } = from;
  const image = { names: [name], bytes: await encodePixels(sheet, 'png', alphaMode !== 'opaque') };
  const texture: TextureUse = { image, uvSet: 0, wrap: ['clamp', 'clamp'] };
  return { name, color, texture, alphaMode, alphaCutoff, unlit: unlit || isToon(from), cullsBack, metallicRoughness };
}

/**
 * For readers with no vertex colours: a model from `joinPieces` whose coloured triangles read them from a texture
 * of small cells instead. A triangle that also shows the detail of a texture keeps only that.
 */
export async function withColorCells(model: Model, side: number, context: ReadContext): Promise<Model> {
  if (!model.meshes[0].colors) return model;
  const [mesh, node] = [model.meshes[0] as Colored, model.nodes[model.nodes.length - 1]];
  const materials = [...model.materials];
  const lists = new Map<number, ArrayLike<number>>();
  const sources = Array.from({ length: mesh.uv0.length / 2 }, (_, vertex) => vertex);
  const addedUvs: number[] = [];
  function addVertex(source: number, u: number, v: number): number {
    addedUvs.push(u, v);
    return sources.push(source) - 1;
  }

  for (const [slot, list] of indexListsOf(mesh.indices, mesh.submeshes).entries()) {
    const index = node.materials[slot];
    lists.set(index, list);
    if (!list.some((vertex) => isTinted(mesh, vertex))) continue;
    const material = materials[index] ?? NO_MATERIAL;
    const image = material.texture ? await pixelsOf(material.texture.image, context) : null;
    const { kept, moved, shades } = sortTriangles(mesh, list, material, image);
    if (kept.some((vertex) => isTinted(mesh, vertex))) {
      const message = `The loader has no vertex colours, so "${material.name}" shows only its texture. Bake them into it.`;
      context.warn('no-vertex-colors', message);
    }
    if (!moved.some((vertex) => isTinted(mesh, vertex))) continue;
    const cells = cellsFor(shades, Math.floor(side / CELL) ** 2);
    const sheet = paintCells(cells.cells);
    const added = materials.push(await cellMaterial(image ? material : withoutTexture(material), sheet)) - 1;
    lists.set(index, kept).set(added, pointAtCells(moved, cells, sheet, addVertex));
  }

  const drawn = [...lists].filter(([, { length }]) => length > 0);
  const whole = selectVertices({ ...mesh, colors: undefined }, Uint32Array.from(sources));
  whole.uv0?.set(addedUvs, mesh.uv0.length);
  return {
    ...model,
    nodes: model.nodes.with(-1, { ...node, materials: drawn.map(([index]) => index) }),
    meshes: [
      separateSlots(
        whole,
        drawn.map(([, list]) => Uint32Array.from(list)),
      ).mesh,
    ],
    materials,
  };
}

import { AssetError } from '../../core/errors.ts';
import type { Bounds, Vec3 } from '../../core/geometry.ts';
import { HALF_SIZE, OBJECT_WIDTH } from '../../data/splat/packed-part.ts';
import type { PieceSource, UnityAsset } from '../../unity/write/asset.ts';
import { meshAsset } from '../../unity/write/mesh.ts';
import { type DataTexture, textureAsset } from '../../unity/write/texture.ts';
import type { Part } from '../swatch/part.ts';
import { allocateSortSpace, type PartEncoder, PIXEL_BYTES, type SortSpace } from '../swatch/part-encoder.ts';
import { HARMONICS_BYTES, type Swatches } from '../swatch/swatches.ts';

/** VRChat's SDK warns of a longer side than the first, and Unity refuses one longer than the second. */
const ADVISED_SIDE = 8192;
const LONGEST_SIDE = 16384;
const DIRECTIONS = 6;
/** A splat's harmonics take a square of pixels with this side. */
const BLOCK_SIDE = 4;
const NO_HARMONICS = 128;
const PIECE_BYTES = 2 ** 18;
const FILLER_BYTES = 2 ** 15;

/** Columns and rows of `count` entries in a texture that is so many times wider and taller than they. */
function gridFor(count: number, leastColumns: number, wider: number, taller: number): [columns: number, rows: number] {
  for (const side of [ADVISED_SIDE, LONGEST_SIDE]) {
    for (let columns = leastColumns; columns * wider <= side; columns *= 2) {
      const rows = Math.ceil(count / columns);
      if (rows * taller <= side) return [columns, rows];
    }
  }
  throw new AssetError(
    'too-large',
    `${count} splats do not fit Unity's textures. Use vrkiln convert, which splits them.`,
  );
}

/** Buffers that assets and parts take turns with. */
export interface AssetBuffers {
  piece: Uint8Array;
  sorting: SortSpace;
}

export function allocateAssetBuffers(swatches: Swatches, mostSplats: number): AssetBuffers {
  return {
    piece: swatches.arena.allocate(Uint8Array, PIECE_BYTES),
    sorting: allocateSortSpace(swatches, mostSplats),
  };
}

function* repeated(byte: number, length: number): Generator<Uint8Array> {
  const piece = new Uint8Array(Math.min(length, FILLER_BYTES)).fill(byte);
  for (let left = length; left > 0; left -= piece.length) yield piece.subarray(0, left);
}

/** The box of every swatch and obeloid, in the shader's object space. */
function objectBounds({ bounds, topLogSize, frame }: Part): Bounds {
  // A box's corner is √3 half-sizes from its centre, and the margin also covers rounding to the grid.
  const reach = 1.8 * HALF_SIZE * Math.exp(topLogSize) + frame.extent / 2 ** 15;
  const toObject = (corner: Vec3, margin: number): Vec3 =>
    corner.map((value, axis) => ((value + margin - frame.center[axis]) * OBJECT_WIDTH) / frame.extent) as Vec3;
  return { min: toObject(bounds.min, -reach), max: toObject(bounds.max, reach) };
}

/** The four assets that slapsplat's shader draws a part from. Their data is made while it is written, so write one at a time. */
export class PartAssets {
  readonly #count: number;
  readonly #columns: number;
  readonly #rows: number;

  constructor(
    private readonly encoder: PartEncoder,
    private readonly buffers: AssetBuffers,
    withHarmonics: boolean,
  ) {
    const factor = withHarmonics ? BLOCK_SIDE : 1;
    this.#count = encoder.part.frame.count;
    [this.#columns, this.#rows] = gridFor(this.#count, 1024, factor, factor);
  }

  image(name: string): UnityAsset {
    const [width, height] = [this.#columns, this.#rows];
    const data = { byteLength: width * height * PIXEL_BYTES, pieces: this.#imagePieces() };
    return this.#texture({ name, width, height, format: 'RGBAFloat', data });
  }

  harmonics(name: string): UnityAsset {
    const byteLength = this.#columns * this.#rows * HARMONICS_BYTES;
    const pieces = this.encoder.swatches.harmonics ? this.#harmonicsPieces() : repeated(NO_HARMONICS, byteLength);
    const [width, height] = [BLOCK_SIDE * this.#columns, BLOCK_SIDE * this.#rows];
    return this.#texture({ name, width, height, format: 'RGB24', data: { byteLength, pieces } });
  }

  order(name: string, inSlabs: boolean): UnityAsset {
    const [width, rows] = gridFor(this.#count, 2048, 1, DIRECTIONS);
    const data = { byteLength: 4 * width * rows * DIRECTIONS, pieces: this.#orderPieces(width * rows, inSlabs) };
    return this.#texture({ name, width, height: rows * DIRECTIONS, format: 'RFloat', data });
  }

  /** One vertex, and a point for each splat that the geometry shader turns into it. */
  mesh(name: string): UnityAsset {
    const bounds = objectBounds(this.encoder.part);
    const indices: PieceSource = { byteLength: 2 * this.#count, pieces: repeated(0, 2 * this.#count) };
    const mesh = meshAsset({
      name,
      vertices: new Float32Array(3),
      normals: false,
      indices,
      indexBytes: 2,
      submeshes: [{ topology: 'points', indexCount: this.#count, firstVertex: 0, vertexCount: 1, bounds }],
      bounds,
    });
    return { ...mesh, arena: this.encoder.swatches.arena };
  }

  #texture(texture: DataTexture): UnityAsset {
    return { ...textureAsset(texture), arena: this.encoder.swatches.arena };
  }

  *#imagePieces(): Generator<Uint8Array> {
    const image = this.buffers.piece;
    const most = image.length / PIXEL_BYTES;
    for (let first = 0; first < this.#count; first += most) {
      const length = Math.min(most, this.#count - first);
      this.encoder.encodeImage(first, length, image);
      yield image.subarray(0, length * PIXEL_BYTES);
    }
    yield* repeated(0, (this.#columns * this.#rows - this.#count) * PIXEL_BYTES);
  }

  *#harmonicsPieces(): Generator<Uint8Array> {
    const harmonics = this.buffers.piece;
    const columns = this.#columns;
    const most = columns * Math.floor(harmonics.length / (columns * HARMONICS_BYTES));
    for (let first = 0; first < this.#count; first += most) {
      const length = Math.min(most, this.#count - first);
      const piece = harmonics.subarray(0, Math.ceil(length / columns) * columns * HARMONICS_BYTES);
      if (length % columns > 0) piece.fill(0);
      this.encoder.encodeHarmonics(first, length, columns, piece);
      yield piece;
    }
  }

  *#orderPieces(blockLength: number, inSlabs: boolean): Generator<ArrayBufferView> {
    for (const block of this.encoder.cardinalSorts(this.buffers.sorting, inSlabs)) {
      yield block;
      yield* repeated(0, 4 * (blockLength - block.length));
    }
  }
}

import type { GLTF } from '@gltf-transform/core';
import { coefficientCount, type SplatSource } from '../../data/splat/source.ts';
import { accessorOf, readFloats, readIndices } from '../gltf/accessors.ts';
import type { BufferViews } from '../gltf/buffers.ts';
import { damaged, extensionOf } from '../gltf/document.ts';
import { Block, plainSource } from '../splat-rows/blocks.ts';
import {
  adjacent,
  asColor,
  asOpacity,
  COLOR,
  type Column,
  constant,
  FIRST_HARMONIC,
  OPACITY,
  POSITION,
  ROTATION,
  SCALE,
  type Stored,
} from '../splat-rows/columns.ts';
import { refuseUnfinishedAttributes, type StoredValues } from './unfinished.ts';

export const SPLATTING = 'KHR_gaussian_splatting';

const FLOAT = 5126;
const FLOATS: Stored = { type: 'float', offset: 0 };

interface Attribute extends StoredValues {
  width: number;
  columns: Column[];
}

/** The extension's drafts began names with an underscore. */
const accessorNamed = ({ attributes }: GLTF.IMeshPrimitive, name: string): number | undefined =>
  attributes[`${SPLATTING}:${name}`] ?? attributes[`_${name}`] ?? attributes[name];

const bandNames = (band: number): string[] =>
  Array.from({ length: 2 * band + 1 }, (_, index) => `SH_DEGREE_${band}_COEF_${index}`);

/** Tightly packed floats, which splats nearly always are, stay where they lie in the file. */
function floatsOf(views: BufferViews, index: number, width: number): Float32Array {
  const { bufferView, byteOffset = 0, componentType, count, sparse, type } = accessorOf(views, index);
  const stride = views.json.bufferViews?.[bufferView ?? -1]?.byteStride ?? 4 * width;
  const isPlain =
    componentType === FLOAT && type === (width > 1 ? `VEC${width}` : 'SCALAR') && stride === 4 * width && !sparse;
  const bytes = isPlain && bufferView !== undefined ? views.bytesOf(bufferView).subarray(byteOffset) : null;
  if (!bytes || bytes.byteOffset % 4 !== 0 || !(count * stride <= bytes.length)) return readFloats(views, index, width);
  return new Float32Array(bytes.buffer, bytes.byteOffset, count * width);
}

/** Sizes cannot be negative, so where a tenth of the first are, they are the logarithms that earlier writers stored. */
function areLogarithms(sizes: Float32Array): boolean {
  const first = sizes.subarray(0, 3000);
  return 10 * first.filter((size) => size < 0).length > first.length;
}

function readAttributes(views: BufferViews, primitive: GLTF.IMeshPrimitive, shDegree: number): Attribute[] {
  const has = (name: string): boolean => accessorNamed(primitive, name) !== undefined;
  function read(name: string, width: number, columns: Column[]): Attribute {
    const accessor = accessorNamed(primitive, name);
    if (accessor === undefined) throw damaged(`its splats have no ${name}`);
    const { bufferView = -1, byteOffset = 0 } = accessorOf(views, accessor);
    const offset = (views.json.bufferViews?.[bufferView]?.byteOffset ?? 0) + byteOffset;
    return { name, offset, values: floatsOf(views, accessor, width), width, columns };
  }

  const scale = read('SCALE', 3, []);
  const opacity: Column = { ...FLOATS, ...asOpacity(1), to: OPACITY };
  // The drafts kept colour and opacity in COLOR_0, which is now only a fallback.
  const fallbackWidth = views.json.accessors?.[primitive.attributes.COLOR_0]?.type === 'VEC3' ? 3 : 4;
  const alpha: Column = fallbackWidth === 4 ? { ...opacity, offset: 12 } : { ...constant(OPACITY, 1), curve: 'logit' };
  const harmonics = [1, 2, 3].slice(0, shDegree).flatMap(bandNames);
  return [
    read('POSITION', 3, adjacent(POSITION, FLOATS)),
    { ...scale, columns: adjacent(SCALE, { ...FLOATS, curve: areLogarithms(scale.values) ? undefined : 'log' }) },
    read('ROTATION', 4, adjacent([...ROTATION.slice(1), ROTATION[0]], FLOATS)),
    has('SH_DEGREE_0_COEF_0')
      ? read('SH_DEGREE_0_COEF_0', 3, adjacent(COLOR, FLOATS))
      : read('COLOR_0', fallbackWidth, adjacent(COLOR, { ...FLOATS, ...asColor(1) })),
    has('OPACITY') ? read('OPACITY', 1, [opacity]) : read('COLOR_0', fallbackWidth, [alpha]),
    ...harmonics.map((name, index) => {
      const targets = [0, 1, 2].map((channel) => FIRST_HARMONIC + channel * harmonics.length + index);
      return read(name, 3, adjacent(targets, FLOATS));
    }),
  ];
}

function pickVertices(views: BufferViews, attribute: Attribute, indices: Uint32Array): Attribute {
  const { values, width } = attribute;
  views.reserve(4 * width * indices.length);
  const picked = new Float32Array(width * indices.length);
  for (let at = 0; at < indices.length; at++) {
    if (width * indices[at] >= values.length) throw damaged('an index lies past its splats');
    for (let lane = 0; lane < width; lane++) picked[width * at + lane] = values[width * indices[at] + lane];
  }
  return { ...attribute, values: picked };
}

/** A primitive's splats, in glTF's own axes. */
export function attributeSource(views: BufferViews, primitive: GLTF.IMeshPrimitive): SplatSource {
  const shDegree = [1, 2, 3, 4].findIndex(
    (band) => band > 3 || accessorNamed(primitive, bandNames(band)[0]) === undefined,
  );
  const stored = readAttributes(views, primitive, shDegree);
  refuseUnfinishedAttributes(stored);
  const indices = primitive.indices === undefined ? null : readIndices(views, primitive.indices);
  const attributes = indices ? stored.map((attribute) => pickVertices(views, attribute, indices)) : stored;
  const total = attributes[0].values.length / 3;
  if (attributes.some(({ values, width }) => values.length !== total * width))
    throw damaged("its splats' attributes differ in length");
  const isLinear = extensionOf<{ colorSpace?: string }>(primitive, SPLATTING)?.colorSpace === 'lin_rec709_display';

  return plainSource('glb', total, shDegree, () => {
    const block = new Block(shDegree);
    const steps = attributes.map(({ values, width, columns }) =>
      block.columns(new Uint8Array(values.buffer, values.byteOffset, values.byteLength), 4 * width, columns),
    );
    if (isLinear)
      steps.push((_, count) => block.arena.kernels.encodeLinearColors(block.rows, count, coefficientCount(shDegree)));
    return block.cursor(total, steps);
  });
}

import type { GLTF } from '@gltf-transform/core';
import type { BufferViews } from './buffers.ts';
import { damaged, entryOf, wholeOf } from './document.ts';

/** Each component type's array, and the value that means 1 where it is normalised. */
const COMPONENTS = {
  5120: [Int8Array, 127],
  5121: [Uint8Array, 255],
  5122: [Int16Array, 32767],
  5123: [Uint16Array, 65535],
  5125: [Uint32Array, 2 ** 32 - 1],
  5126: [Float32Array, 1],
} as const;

const MAX_STRIDE = 252;
const WIDTHS: Record<string, number> = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };

interface Place {
  bufferView?: number;
  byteOffset?: number;
  componentType: GLTF.AccessorComponentType;
}

type Values = Float32Array | Uint32Array;

function componentOf({ componentType }: Place): (typeof COMPONENTS)[keyof typeof COMPONENTS] {
  if (!Object.hasOwn(COMPONENTS, componentType)) throw damaged(`${componentType} is not a component type`);
  return COMPONENTS[componentType as keyof typeof COMPONENTS];
}

function closeGaps(spread: Int32Array, step: number, packed: Int32Array, width: number): void {
  for (let from = 0, to = 0; to < packed.length; from += step, to += width) {
    for (let lane = 0; lane < width; lane++) packed[to + lane] = spread[from + lane];
  }
}

function readElements<Result extends Values>(
  views: BufferViews,
  place: Place,
  count: number,
  width: number,
  type: new (length: number) => Result,
): Result {
  const bytes = place.bufferView === undefined ? null : views.bytesOf(place.bufferView);
  views.reserve(count * width * 4);
  if (!bytes || count === 0) return new type(count * width);

  const [storedType] = componentOf(place);
  const size = storedType.BYTES_PER_ELEMENT;
  const stride = wholeOf(views.json.bufferViews?.[place.bufferView ?? 0].byteStride || width * size, 'a stride');
  const start = wholeOf(place.byteOffset ?? 0, "an accessor's offset");
  const end = start + (count - 1) * stride + width * size;
  if (end > bytes.length || stride % size !== 0 || stride > MAX_STRIDE)
    throw damaged('an accessor does not fit its buffer view');
  let span = bytes.subarray(start, end);
  // Older VRM exporters do not align their views.
  if (span.byteOffset % size !== 0) span = new Uint8Array(span);
  const stored = new storedType(span.buffer as ArrayBuffer, span.byteOffset, span.length / size);

  const values = new type(count * width);
  if (stride === width * size) values.set(stored);
  else {
    // Converting in one call leaves a loop that sees one kind of array, which V8 compiles once.
    const spread = new type(stored.length);
    spread.set(stored);
    closeGaps(new Int32Array(spread.buffer), stride / size, new Int32Array(values.buffer), width);
  }
  return values;
}

function readAccessor<Result extends Values>(
  views: BufferViews,
  accessor: GLTF.IAccessor,
  width: number,
  type: new (length: number) => Result,
): Result {
  if (WIDTHS[accessor.type] !== width)
    throw damaged(`an accessor holds ${accessor.type} where ${width} numbers belong`);
  const count = wholeOf(accessor.count, "an accessor's count");
  const values = readElements(views, accessor, count, width, type);
  if (!accessor.sparse) return values;
  const changes = wholeOf(accessor.sparse.count, 'a sparse count');
  const elements = readElements(views, accessor.sparse.indices, changes, 1, Uint32Array);
  const place = { ...accessor.sparse.values, componentType: accessor.componentType };
  const replacements = readElements(views, place, changes, width, type);
  for (let change = 0; change < changes; change++) {
    if (elements[change] >= count) throw damaged('a sparse index lies past its accessor');
    for (let lane = 0; lane < width; lane++)
      values[elements[change] * width + lane] = replacements[change * width + lane];
  }
  return values;
}

export const accessorOf = (views: BufferViews, index: number): GLTF.IAccessor =>
  entryOf(views.json.accessors, index, 'accessor');

function divide(values: Float32Array, one: number): Float32Array {
  for (let at = 0; at < values.length; at++) values[at] = Math.max(values[at] / one, -1);
  return values;
}

/** Scales an accessor's whole numbers, in place, to the range that they stand for. */
export function normalise(values: Float32Array, accessor: GLTF.IAccessor): Float32Array {
  const [, one] = componentOf(accessor);
  return accessor.normalized && one !== 1 ? divide(values, one) : values;
}

/** An accessor of `width` numbers an element, in an array of its own. */
export function readFloats(views: BufferViews, index: number, width: number): Float32Array {
  const accessor = accessorOf(views, index);
  return normalise(readAccessor(views, accessor, width, Float32Array), accessor);
}

export function readIndices(views: BufferViews, index: number): Uint32Array {
  return readAccessor(views, accessorOf(views, index), 1, Uint32Array);
}

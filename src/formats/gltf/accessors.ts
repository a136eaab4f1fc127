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
  if (end > bytes.length || stride % size !== 0) throw damaged('an accessor does not fit its buffer view');
  let span = bytes.subarray(start, end);
  // Older VRM exporters do not align their views.
  if (span.byteOffset % size !== 0) span = new Uint8Array(span);
  const stored = new storedType(span.buffer as ArrayBuffer, span.byteOffset, span.length / size);

  const values = new type(count * width);
  const step = stride / size;
  if (step === width) values.set(stored);
  else {
    for (let element = 0; element < count; element++) {
      for (let lane = 0; lane < width; lane++) values[element * width + lane] = stored[element * step + lane];
    }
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

/** Scales an accessor's whole numbers, in place, to the range that they stand for. */
export function normalise(values: Float32Array, accessor: GLTF.IAccessor): Float32Array {
  const [, one] = componentOf(accessor);
  if (!accessor.normalized || one === 1) return values;
  for (let at = 0; at < values.length; at++) values[at] = Math.max(values[at] / one, -1);
  return values;
}

/** An accessor of `width` numbers an element, in an array of its own. */
export function readFloats(views: BufferViews, index: number, width: number): Float32Array {
  const accessor = accessorOf(views, index);
  return normalise(readAccessor(views, accessor, width, Float32Array), accessor);
}

export function readIndices(views: BufferViews, index: number): Uint32Array {
  return readAccessor(views, accessorOf(views, index), 1, Uint32Array);
}

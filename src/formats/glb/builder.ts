import type { GLTF } from '@gltf-transform/core';
import { AssetError } from '../../core/errors.ts';
import { ByteWriter } from '../byte-writer.ts';

export const VERTICES = 34962;
export const INDICES = 34963;

const TYPES = { 1: 'SCALAR', 2: 'VEC2', 3: 'VEC3', 4: 'VEC4', 16: 'MAT4' } as const;
const MAX_BYTES = 2 ** 31;

export type Values = Float32Array | Uint32Array | Uint16Array;

export function componentTypeOf(values: Values): GLTF.AccessorComponentType {
  if (values instanceof Float32Array) return 5126;
  return values instanceof Uint32Array ? 5125 : 5123;
}

const paddingFor = (length: number): number => -length & 3;

/**
 * The binary half of a GLB, with the accessors and views that describe it. It is written directly, since
 * a glTF-Transform document would hold each of an avatar's hundreds of blend shapes at full size.
 */
export class GlbBuilder {
  readonly #accessors: GLTF.IAccessor[] = [];
  readonly #bufferViews: GLTF.IBufferView[] = [];
  readonly #binary = new ByteWriter();

  addView(data: ArrayBufferView, target?: number): number {
    const byteOffset = this.#binary.length;
    this.#binary.array(data).array(new Uint8Array(paddingFor(data.byteLength)));
    if (this.#binary.length > MAX_BYTES) {
      throw new AssetError('too-large', 'Its GLB would be over 2 GiB. Split the model, or shrink its textures.');
    }
    return this.#bufferViews.push({ buffer: 0, byteOffset, byteLength: data.byteLength, target }) - 1;
  }

  addAccessor(accessor: GLTF.IAccessor): number {
    return this.#accessors.push(accessor) - 1;
  }

  addValues(
    values: Values,
    width: keyof typeof TYPES,
    target?: number,
    range?: { min: number[]; max: number[] },
  ): number {
    const bufferView = this.addView(values, target);
    const count = values.length / width;
    return this.addAccessor({
      bufferView,
      componentType: componentTypeOf(values),
      count,
      type: TYPES[width],
      ...range,
    });
  }

  finish(document: GLTF.IGLTF): Uint8Array {
    const { length } = this.#binary;
    const buffers = length > 0 ? [{ byteLength: length }] : [];
    const members = Object.entries({
      ...document,
      accessors: this.#accessors,
      bufferViews: this.#bufferViews,
      buffers,
    });
    // glTF allows no empty list.
    const json = Buffer.from(
      JSON.stringify(Object.fromEntries(members.filter(([, value]) => !Array.isArray(value) || value.length > 0))),
    );
    const padding = ' '.repeat(paddingFor(json.length));
    const chunks = new ByteWriter()
      .int32(json.length + padding.length)
      .text('JSON')
      .array(json)
      .text(padding);
    if (length > 0)
      chunks
        .int32(length | 0)
        .text('BIN\0')
        .append(this.#binary);
    return new ByteWriter()
      .text('glTF')
      .int32(2, (12 + chunks.length) | 0)
      .append(chunks)
      .finish();
  }
}

import type { GLTF } from '@gltf-transform/core';
import type { Splats } from '../../../library/splats.ts';
import { valuesOf } from './values.ts';

const SPLATTING = 'KHR_gaussian_splatting';

/** The attributes of `KHR_gaussian_splatting`, by name, with coordinates as the rows have them. */
export function splatAttributes(splats: Splats): Record<string, number[][]> {
  const all = valuesOf(splats);
  const coefficients = all[0].harmonics.length / 3;
  const attributes: Record<string, number[][]> = {
    POSITION: all.map(({ position }) => position),
    [`${SPLATTING}:SCALE`]: all.map(({ logSizes }) => logSizes.map(Math.exp)),
    [`${SPLATTING}:ROTATION`]: all.map(({ rotation: [w, ...xyz] }) => [...xyz, w]),
    [`${SPLATTING}:OPACITY`]: all.map(({ opacity }) => [opacity]),
    [`${SPLATTING}:SH_DEGREE_0_COEF_0`]: all.map(({ bandZero }) => bandZero),
  };
  for (let index = 0; index < coefficients; index++) {
    const band = Math.floor(Math.sqrt(index + 1));
    attributes[`${SPLATTING}:SH_DEGREE_${band}_COEF_${index + 1 - band * band}`] = all.map(({ harmonics }) =>
      [0, 1, 2].map((channel) => harmonics[channel * coefficients + index]),
    );
  }
  return attributes;
}

/** A GLB of one primitive, on a node that turns a row's axes to glTF's. `edit` may change its JSON. */
export function splatGlbOf(
  attributes: Record<string, number[][]>,
  edit?: (json: GLTF.IGLTF) => void,
  extra?: Uint8Array,
): Buffer {
  const columns = Object.values(attributes);
  const views = [
    ...columns.map((column) => Buffer.from(Float32Array.from(column.flat()).buffer)),
    ...(extra ? [extra] : []),
  ];
  const binary = Buffer.concat(views);
  const json: GLTF.IGLTF = {
    asset: { version: '2.0' },
    extensionsUsed: [SPLATTING],
    nodes: [{ mesh: 0, rotation: [0, 0, 1, 0] }],
    meshes: [
      {
        primitives: [
          {
            mode: 0,
            attributes: Object.fromEntries(Object.keys(attributes).map((name, index) => [name, index])),
            extensions: { [SPLATTING]: { kernel: 'ellipse', colorSpace: 'srgb_rec709_display' } },
          },
        ],
      },
    ],
    accessors: columns.map((column, bufferView) => ({
      bufferView,
      componentType: 5126,
      count: column.length,
      type: (['SCALAR', 'VEC2', 'VEC3', 'VEC4'] as const)[column[0].length - 1],
    })),
    bufferViews: views.map(({ length }, index) => ({
      buffer: 0,
      byteOffset: views.slice(0, index).reduce((sum, view) => sum + view.length, 0),
      byteLength: length,
    })),
    buffers: [{ byteLength: binary.length }],
  };
  edit?.(json);
  return glbOf(Buffer.from(JSON.stringify(json)), binary);
}

export function glbOf(json: Buffer, binary: Buffer): Buffer {
  const words = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);
  const chunk = (type: string, body: Buffer, padding: number): Buffer =>
    Buffer.concat([
      words(body.length + (-body.length & 3)),
      Buffer.from(type),
      body,
      Buffer.alloc(-body.length & 3, padding),
    ]);
  const chunks = Buffer.concat([chunk('JSON', json, 32), chunk('BIN\0', binary, 0)]);
  return Buffer.concat([Buffer.from('glTF'), words(2, 12 + chunks.length), chunks]);
}

import sharp from 'sharp';
import { standalone } from '../../src/engine/standalone.ts';
import { describe, load } from '../../src/kinds/models/load.ts';
import { modelMesh } from '../../src/preview/model/scene.ts';

const COMPONENT_TYPES = { Int8Array: 5120, Uint8Array: 5121, Int16Array: 5122, Uint16Array: 5123, Float32Array: 5126 };
const TYPES = { 1: 'SCALAR', 2: 'VEC2', 3: 'VEC3', 4: 'VEC4', 16: 'MAT4' };

export const dataUri = (bytes) => `data:application/octet-stream;base64,${Buffer.from(bytes).toString('base64')}`;

/** A `.gltf`. `describe` is given `add(values, width, fields)`, which returns a new accessor's index. */
export function gltf(describe) {
  const json = { asset: { version: '2.0' }, accessors: [], bufferViews: [], buffers: [] };
  function add(numbers, width, { byteStride, ...fields } = {}) {
    const values = Array.isArray(numbers) ? Float32Array.from(numbers) : numbers;
    const buffer = json.buffers.push({ uri: dataUri(values.buffer), byteLength: values.byteLength }) - 1;
    const bufferView = json.bufferViews.push({ buffer, byteLength: values.byteLength, byteStride }) - 1;
    const componentType = COMPONENT_TYPES[values.constructor.name];
    return (
      json.accessors.push({ bufferView, componentType, type: TYPES[width], count: values.length / width, ...fields }) -
      1
    );
  }
  return Buffer.from(JSON.stringify({ ...describe(add), ...json }));
}

export const SQUARE = [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0];

/** A square metre facing +Z, with an image the right way up on it if one is named. */
export const squareGltf = ({ image, material = {}, texture = {} } = {}) =>
  gltf((add) => ({
    nodes: [{ mesh: 0 }],
    meshes: [
      {
        primitives: [
          {
            mode: 5,
            material: 0,
            attributes: { POSITION: add(SQUARE, 3), TEXCOORD_0: add([0, 1, 1, 1, 0, 0, 1, 0], 2) },
          },
        ],
      },
    ],
    materials: [
      { name: 'Skin', pbrMetallicRoughness: image && { baseColorTexture: { index: 0, ...texture } }, ...material },
    ],
    textures: [{ source: 0 }],
    images: [{ uri: image }],
  }));

export const flatImage = (background, side = 4, format = 'png') =>
  sharp({ create: { width: side, height: side, channels: 4, background } })
    .toFormat(format)
    .toBuffer();

/** A model's source, stats, merged mesh and warnings, as a 960 x 720 picture would have them. */
export async function open(path, options = {}, picture = { width: 960, height: 720 }) {
  const { value, warnings } = await standalone({}, async (context) => {
    const source = await load(path, options, context);
    return { source, mesh: await modelMesh(source, picture, context), stats: await describe(source, context) };
  });
  return { ...value, warnings };
}

export const failureOf = (promise) =>
  promise.then(
    () => ({ code: 'no failure', message: '' }),
    (error) => error,
  );

export const rounded = (values) => Array.from(values, (value) => Math.round(value * 1000) / 1000 + 0);

export function largestDifference(first, second) {
  if (first.length !== second.length) return Infinity;
  return first.reduce((most, value, at) => Math.max(most, Math.abs(value - second[at])), 0);
}

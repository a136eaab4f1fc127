import { standUpright } from '../../../avatar/upright.ts';
import type { Model } from '../../../data/model/model.ts';
import { decodeFbx } from '../../../formats/fbx/index.ts';
import { encodeGlb } from '../../../formats/glb/encode.ts';
import { decodeGltf } from '../../../formats/gltf/index.ts';
import { decodeImage } from '../../../formats/image/decode.ts';
import { loadSharp } from '../../../formats/image/sharp.ts';
import { reduceImage } from '../../../kernels/image.ts';
import { mergeGeometry } from '../../../preview/model/merge.ts';
import { sampleAvatarFbx } from '../../samples/avatar.ts';
import { samplePixels, sampleTga } from '../../samples/texture.ts';
import type { BenchCase } from '../case.ts';

const SIDE = 512;
const TEXELS = SIDE * SIDE;

const sampleModel = async (): Promise<Model> => decodeFbx(await sampleAvatarFbx({ textureSize: 0, blendShapes: 0 }));

/** `make` gives the work to time. Bytes count a position, a normal and a UV for each vertex. */
function onModel(name: string, make: (model: Model) => () => unknown): BenchCase {
  return {
    name,
    async prepare() {
      const model = await sampleModel();
      const items = model.meshes.reduce((sum, { positions }) => sum + positions.length / 3, 0);
      return { run: make(model), bytes: items * 32, item: 'vertices', items };
    },
  };
}

function decodingImage(format: string, encode: () => Uint8Array | Promise<Uint8Array>): BenchCase {
  return {
    name: `decode/${format}`,
    async prepare() {
      const file = await encode();
      return { run: () => decodeImage(file), bytes: TEXELS * 4, item: 'pixels', items: TEXELS };
    },
  };
}

const encodedAs = (format: 'png' | 'jpeg'): Promise<Buffer> =>
  loadSharp()(samplePixels(SIDE), { raw: { width: SIDE, height: SIDE, channels: 3 } })
    .toFormat(format)
    .toBuffer();

export const cases: BenchCase[] = [
  onModel('decode/glb', (model) => {
    const file = encodeGlb(model);
    return () => decodeGltf(file);
  }),
  onModel('transform/upright', (model) => () => standUpright(model)),
  onModel('transform/merge', (model) => () => mergeGeometry(model)),
  decodingImage('png', () => encodedAs('png')),
  decodingImage('jpeg', () => encodedAs('jpeg')),
  decodingImage('tga', () => sampleTga(SIDE, 'plain')),
  decodingImage('tga-run-length', () => sampleTga(SIDE, 'run-length')),
  {
    name: 'kernel/reduce-image',
    prepare() {
      const raw = { width: SIDE * 2, height: SIDE * 2, channels: 3, pixels: samplePixels(SIDE * 2) } as const;
      return {
        run: () => reduceImage(raw, SIDE / 2, SIDE / 2),
        bytes: raw.pixels.length,
        item: 'pixels',
        items: TEXELS * 4,
      };
    },
  },
];

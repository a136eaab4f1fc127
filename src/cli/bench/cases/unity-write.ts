import type { OutputFile } from '../../../core/context.ts';
import { openHexKernels } from '../../../kernels/hex.ts';
import { type UnityAsset, writeAsset } from '../../../unity/write/asset.ts';
import { textureAsset } from '../../../unity/write/texture.ts';
import type { BenchCase } from '../case.ts';

const nowhere: OutputFile = { write: async () => {} };

function sampleTexture(side: number): { asset: UnityAsset; bytes: number; item: string; items: number } {
  const data = Float32Array.from({ length: side * side * 4 }, (_, index) => Math.sin(index));
  const asset = textureAsset({ name: 'sample', width: side, height: side, format: 'RGBAFloat', data });
  return { asset, bytes: data.byteLength, item: 'texels', items: side * side };
}

export const cases: BenchCase[] = [
  {
    name: 'kernel/hex',
    prepare() {
      const bytes = 2 ** 22;
      const arena = openHexKernels(bytes * 3);
      const source = arena.allocate(Uint8Array, bytes).fill(0xa7);
      const text = arena.allocate(Uint8Array, bytes * 2);
      return {
        run: () => arena.kernels.encodeHex(source.byteOffset, bytes, text.byteOffset),
        bytes,
        item: 'texels',
        items: bytes / 16,
        dispose: () => arena[Symbol.dispose](),
      };
    },
  },
  {
    name: 'encode/unity-texture',
    prepare() {
      const { asset, ...sizes } = sampleTexture(384);
      return { run: () => writeAsset(nowhere, asset), ...sizes };
    },
  },
  {
    name: 'encode/unitypackage',
    async prepare() {
      const { PackageWriter } = await import('../../../unity/write/package.ts');
      const { asset, ...sizes } = sampleTexture(128);
      async function run(): Promise<void> {
        const archive = new PackageWriter(nowhere, true);
        await archive.add('Assets/sample.asset', '1'.repeat(32), asset);
        await archive.finish();
      }
      return { run, ...sizes };
    },
  },
];

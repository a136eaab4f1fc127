import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { decodeTga } from '@lunapaint/tga-codec';
import { sampleTga } from '../../src/cli/samples/texture.ts';
import { decodeGltf } from '../../src/formats/gltf/index.ts';
import { decodeImage } from '../../src/formats/image/decode.ts';
import { printFigure, race } from '../measure.ts';

const ROUNDS = 41;

/** Our own glTF and TGA readers against the libraries for those formats, warm and in this process. */
export async function compareDecoders(shared: string): Promise<void> {
  const glb = readFileSync(join(shared, 'corpus/avatars/glb-rpm-male/male.glb'));
  const reader = new NodeIO();
  const gltf = await race({ ours: () => decodeGltf(glb), theirs: () => reader.readBinary(glb) }, { rounds: ROUNDS });
  printFigure('reading male.glb, over glTF-Transform', gltf.theirs / gltf.ours, 'x');
  for (const packing of ['plain', 'run-length'] as const) {
    const file = sampleTga(1024, packing);
    const tga = await race({ ours: () => decodeImage(file), theirs: () => decodeTga(file) }, { rounds: ROUNDS });
    printFigure(`decoding a ${packing} 1024² TGA, over tga-codec`, tga.theirs / tga.ours, 'x');
  }
}

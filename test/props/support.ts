import sharp from 'sharp';
import * as assert from 'uvu/assert';
import { sandbox } from '../support/sandbox.ts';

export async function convert(files, outputs, ...settings) {
  const box = sandbox(files);
  const options = settings.flatMap((setting) => ['--set', setting]);
  const { code, stderr } = await box.vrkiln('convert', Object.keys(files)[0], '--to', outputs, ...options);
  assert.is(code, 0, stderr);
  return { ...box, stats: box.json('out/report.json').assets[0].stats };
}

/** A GLB's JSON, and the bytes of each buffer view. */
export function openGlb(bytes) {
  const jsonEnd = 20 + bytes.readUInt32LE(12);
  const json = JSON.parse(bytes.toString('utf8', 20, jsonEnd));
  function view(index) {
    const { byteOffset = 0, byteLength } = json.bufferViews[index];
    return Buffer.from(
      new Uint8Array(bytes.subarray(jsonEnd + 8 + byteOffset, jsonEnd + 8 + byteOffset + byteLength)).buffer,
    );
  }
  function values(index) {
    const { bufferView, componentType } = json.accessors[index];
    return new { 5123: Uint16Array, 5125: Uint32Array, 5126: Float32Array }[componentType](view(bufferView).buffer);
  }
  const primitives = json.meshes.flatMap((mesh) => mesh.primitives);
  const triangles = primitives.reduce((sum, { indices }) => sum + json.accessors[indices].count / 3, 0);
  return { json, view, values, primitives, triangles };
}

/** A PNG from a function of x and y that gives RGBA. */
export function painted(side, colorAt) {
  const pixels = Buffer.from(
    Array.from({ length: side * side }, (_, at) => colorAt(at % side, Math.floor(at / side))).flat(),
  );
  return sharp(pixels, { raw: { width: side, height: side, channels: 4 } })
    .png()
    .toBuffer();
}

/** Unit squares in a row, each with its material and the corners of its UVs. */
export function squaresObj(squares) {
  const lines = squares.flatMap(([material, [left, bottom, right, top] = [0, 0, 1, 1]], index) => [
    ...[
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ].flatMap(([x, y]) => [`v ${index * 2 + x} ${y} 0`, `vt ${x ? right : left} ${y ? top : bottom}`]),
    `usemtl ${material}`,
    'f -4/-4 -3/-3 -2/-2 -1/-1',
  ]);
  return `mtllib a.mtl\n${lines.join('\n')}\n`;
}

import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as assert from 'uvu/assert';
import { seededRandom } from '../../src/cli/samples/random.ts';
import { SH_C0 } from '../../src/data/splat/source.ts';

/** Random splats. Each one's colour spells its index, so that it can be found again after packing. */
export function makeSplats(count, { seed = 1, degree = 0, change = (_splat, _index, _random) => {} } = {}) {
  const random = seededRandom(seed);
  const spread = (length, reach) => Array.from({ length }, () => reach * (2 * random() - 1));
  return Array.from({ length: count }, (_, index) => {
    const splat = {
      position: spread(3, 1),
      scale: spread(3, 1.5).map((log) => log - 5),
      rotation: spread(4, 3),
      color: [0, 8, 16].map((shift) => (((index >> shift) & 255) / 255 - 0.5) / SH_C0),
      opacity: 6 * random(),
      harmonics: spread(3 * ((degree + 1) ** 2 - 1), 0.7),
    };
    change(splat, index, random);
    return { ...splat, position: splat.position.map(Math.fround) };
  });
}

/** `arrange` may reorder the properties, and add some. */
export function plyOf(splats, arrange = (names) => names) {
  const series = (prefix, values) => values.map((value, index) => [prefix + index, value]);
  const rows = splats.map(({ position, scale, rotation, color, opacity, harmonics }) => ({
    ...{ x: position[0], y: position[1], z: position[2], opacity },
    ...Object.fromEntries([
      ...series('f_dc_', color),
      ...series('f_rest_', harmonics),
      ...series('scale_', scale),
      ...series('rot_', rotation),
    ]),
  }));
  const names = arrange(Object.keys(rows[0]));
  const properties = names.map((name) => `property float ${name}\n`).join('');
  return Buffer.concat([
    Buffer.from(`ply\nformat binary_little_endian 1.0\nelement vertex ${rows.length}\n${properties}end_header\n`),
    Buffer.from(Float32Array.from(rows.flatMap((row) => names.map((name) => row[name]))).buffer),
  ]);
}

export function readTexture(path) {
  const text = readFileSync(path, 'latin1');
  const [width, height] = ['m_Width', 'm_Height'].map((key) => Number(text.match(`${key}: (\\d+)`)[1]));
  return { width, height, data: Buffer.from(text.match(/_typelessdata: (\w*)/)[1], 'hex') };
}

function axesOf(quaternion) {
  const [w, x, y, z] = quaternion.map((value) => value / Math.hypot(...quaternion));
  return [
    [1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)],
    [2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)],
    [2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)],
  ];
}

/** A source splat's half-sizes and axes, largest first. */
export function shapeOf({ scale, rotation }) {
  const order = [0, 1, 2].sort((first, second) => scale[second] - scale[first]);
  return { sizes: order.map((axis) => 2.5 * Math.exp(scale[axis])), axes: order.map((axis) => axesOf(rotation)[axis]) };
}

/** A part's splats as the shader decodes them, in the source's units. */
export function decodePart(part, folder) {
  const image = readTexture(join(folder, part.image));
  const harmonics = part.sh && readTexture(join(folder, part.sh));
  return Array.from({ length: part.count }, (_, slot) => {
    const bytes = image.data.subarray(16 * slot);
    const cell = [0, 2, 4].map((at) => bytes.readInt16LE(at));
    const turn = [9, 10, 11].map((at) => bytes.readInt8(at) / 127);
    const coefficient = (term, channel) => {
      const [column, row] = [4 * (slot % image.width) + (term % 4), 4 * Math.floor(slot / image.width) + (term >> 2)];
      const root = (harmonics.data[3 * (row * harmonics.width + column) + channel] / 255 - 0.5) * part.shImpact;
      return root * Math.abs(root) * (term === 11 ? Math.SQRT2 : 1);
    };
    return {
      index: bytes.readUIntLE(12, 3),
      cell,
      position: cell.map((value, axis) => part.center[axis] + (value * part.extent) / 65535),
      sizes: [6, 7, 8].map((at) => (Math.exp((bytes[at] - 0.5) / 32 - 7) * part.customScale * part.extent) / 65.535),
      axes: axesOf([Math.sqrt(Math.max(0, 1 - Math.hypot(...turn) ** 2)), ...turn]),
      opacity: bytes[15] / 255,
      coefficient: harmonics && coefficient,
    };
  });
}

function assertSorted(part, folder, packed, slabs) {
  const { width, height, data } = readTexture(join(folder, part.order));
  for (let direction = 0; direction < 6; direction++) {
    const start = (4 * direction * width * height) / 6;
    const order = packed.map((_, rank) => data.readUInt32LE(start + 4 * rank));
    const slabOf = (slot) => Math.floor(((packed[slot].cell[direction >> 1] + 32768) * slabs) / 65536);
    const sign = direction % 2 ? -1 : 1;
    const expected = [...packed.keys()].sort((first, second) => sign * (slabOf(first) - slabOf(second)));
    assert.is(order.join(), expected.join(), `block ${direction} is sorted, with rising ties`);
    assert.ok(data.subarray(start + 4 * order.length, start + (4 * width * height) / 6).every((byte) => byte === 0));
  }
}

const drawnSize = (sizes, axis) => Math.max(sizes[axis], 0.03 * Math.hypot(...sizes));

/** Asserts that the assets hold each of `splats` once, within the format's precision. Gives the parts. */
export function assertFaithful(splats, sidecarPath, { slabs = 65536, missing = [] } = {}) {
  const { parts } = JSON.parse(readFileSync(sidecarPath, 'utf8'));
  const seen = [];
  const harmonics = { error: 0, signal: 0 };
  let enlarged = 0;
  for (const part of parts) {
    const packed = decodePart(part, dirname(sidecarPath));
    assertSorted(part, dirname(sidecarPath), packed, slabs);
    for (const { index, position, sizes, axes, opacity, coefficient } of packed) {
      const source = splats[index];
      const shape = shapeOf(source);
      seen.push(index);
      const steps = position.map((value, axis) => (Math.abs(value - source.position[axis]) * 65535) / part.extent);
      assert.ok(Math.max(...steps) <= 0.51, `splat ${index} is in place`);
      assert.ok(Math.abs(opacity - 1 / (1 + Math.exp(-source.opacity))) <= 0.51 / 255, 'opacity');
      const ratios = [0, 1].map((axis) => drawnSize(sizes, axis) / drawnSize(shape.sizes, axis));
      assert.ok(Math.min(...ratios) > 0.98, 'no splat shrinks');
      if (Math.max(...ratios) > 1.02) enlarged++;
      const cosines = axes.map((way, axis) => way.reduce((sum, value, at) => sum + value * shape.axes[axis][at], 0));
      assert.ok(Math.min(...cosines.map(Math.abs)) >= Math.cos(Math.PI / 180), `splat ${index} turns under a degree`);
      const terms = source.harmonics.length / 3;
      for (let at = 0; coefficient && at < 45; at++) {
        const [term, channel] = [at % 15, Math.floor(at / 15)];
        const expected = term < terms ? source.harmonics[channel * terms + term] : 0;
        harmonics.error += (coefficient(term + 1, channel) - expected) ** 2;
        harmonics.signal += expected ** 2;
      }
    }
  }
  const expected = [...splats.keys()].filter((index) => !missing.includes(index));
  assert.is(seen.sort((first, second) => first - second).join(), expected.join(), 'each splat is there once');
  assert.ok(enlarged <= splats.length / 100, `${enlarged} splats are enlarged`);
  assert.ok(harmonics.error <= 0.03 ** 2 * harmonics.signal, 'harmonics');
  return parts;
}

import { zipSync } from 'fflate';
import sharp from 'sharp';
import type { Splats } from '../../../library/splats.ts';
import { rangeOf, smallestThree, stepOf, valuesOf } from './values.ts';

const WIDTH = 64;
const RANGES = { scales: [-12, 2], sh0: [-2, 2], logit: [-8, 8], shN: [-1, 1] };

async function webpOf(pixels: number[][], width: number): Promise<Buffer> {
  const height = Math.ceil(pixels.length / width);
  const bytes = Buffer.alloc(4 * width * height, 255);
  for (const [index, pixel] of pixels.entries()) bytes.set(pixel, 4 * index);
  return sharp(bytes, { raw: { width, height, channels: 4 } })
    .webp({ lossless: true, exact: true, effort: 0 })
    .toBuffer();
}

/** The axis of a rotation, at a length of 1 for a half turn. */
function axisBytes([w, ...xyz]: number[]): number[] {
  const length = ((w < 0 ? -2 : 2) * Math.acos(Math.min(1, Math.abs(w)))) / Math.PI / (Math.hypot(...xyz) || 1);
  return xyz.map((value) => Math.round(128 + 127 * length * value));
}

/** The files of a SOG, by name, for up to 65,536 splats. Each has its own entry in the palette. */
export async function sogFilesOf(splats: Splats, version: number): Promise<Record<string, Uint8Array>> {
  const all = valuesOf(splats);
  const toByte = (value: number, [least, greatest]: number[]): number => stepOf(value, least, greatest, 255);
  const logPositions = all.map(({ position }) =>
    position.map((value) => Math.sign(value) * Math.log1p(Math.abs(value))),
  );
  const [mins, maxs] = rangeOf(logPositions);
  const steps = logPositions.map((position) =>
    position.map((value, axis) => stepOf(value, mins[axis], maxs[axis], 65535)),
  );
  const alphaOf = (opacity: number): number =>
    [
      toByte(Math.log(opacity / (1 - opacity)), RANGES.logit),
      toByte(opacity, [0, 1]),
      Math.round(204 * Math.sqrt(opacity)),
    ][version - 1];
  const coefficients = all[0].harmonics.length / 3;
  const pixels = {
    means_l: steps.map((position) => position.map((step) => step & 255)),
    means_u: steps.map((position) => position.map((step) => step >> 8)),
    scales: all.map(({ logSizes }) => logSizes.map((size) => toByte(size, RANGES.scales))),
    quats: all.map(({ rotation }) => {
      const three = smallestThree(rotation, 255);
      return version > 2 ? axisBytes(rotation) : [...three.steps, 252 + three.largest];
    }),
    sh0: all.map(({ bandZero, opacity }) => [...bandZero.map((value) => toByte(value, RANGES.sh0)), alphaOf(opacity)]),
    shN_labels: coefficients > 0 ? all.map((_, index) => [index & 255, index >> 8, 0]) : [],
    shN_centroids: all.flatMap(({ harmonics }) =>
      harmonics
        .slice(0, coefficients)
        .map((_, index) => [0, 1, 2].map((channel) => toByte(harmonics[channel * coefficients + index], RANGES.shN))),
    ),
  };

  const describe = ([least, greatest]: number[], each: (end: number, index: number) => unknown): object =>
    version > 1
      ? { codebook: Array.from({ length: 256 }, (_, byte) => least + ((greatest - least) * byte) / 255) }
      : { mins: each(least, 0), maxs: each(greatest, 1) };
  const shN = {
    ...describe(RANGES.shN, (end) => end),
    count: all.length,
    bands: splats.shDegree,
    files: ['shN_centroids.webp', 'shN_labels.webp'],
  };
  const meta = {
    ...(version > 1 && { version, count: all.length }),
    means: { shape: [all.length, 3], mins, maxs, files: ['means_l.webp', 'means_u.webp'] },
    scales: { ...describe(RANGES.scales, (end) => [end, end, end]), files: ['scales.webp'] },
    quats: { files: ['quats.webp'] },
    sh0: { ...describe(RANGES.sh0, (end, index) => [end, end, end, RANGES.logit[index]]), files: ['sh0.webp'] },
    ...(coefficients > 0 && { shN }),
  };
  const files: Record<string, Uint8Array> = { 'meta.json': Buffer.from(JSON.stringify(meta)) };
  for (const [name, image] of Object.entries(pixels)) {
    if (image.length > 0)
      files[`${name}.webp`] = await webpOf(image, name === 'shN_centroids' ? WIDTH * coefficients : WIDTH);
  }
  return files;
}

export const sogOf = async (splats: Splats, version: number): Promise<Uint8Array> =>
  zipSync(await sogFilesOf(splats, version), { level: 0, mtime: '2025-01-01' });

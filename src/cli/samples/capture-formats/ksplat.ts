import type { Splats } from '../../../library/splats.ts';
import { rangeOf, type SplatValues, stepOf, valuesOf } from './values.ts';

const BUCKET_SPLATS = 256;
const STEPS = 32767;

/** The nearest half-precision float, for values within its range. */
function halfOf(value: number): number {
  const exponent = Math.max(-14, Math.floor(Math.log2(Math.abs(value))));
  return (value < 0 ? 0x8000 : 0) + (exponent + 14) * 1024 + Math.round(Math.abs(value) * 2 ** (10 - exponent));
}

const bytesOf = ({ buffer }: Float32Array | Uint16Array | Uint32Array): Uint8Array => new Uint8Array(buffer);

function recordOf(splat: SplatValues, level: number, centre: number[], reach: number): Uint8Array[] {
  const { position, logSizes, rotation, color, opacity, harmonics } = splat;
  const reals = (values: number[]): Uint8Array =>
    bytesOf(level === 0 ? Float32Array.from(values) : Uint16Array.from(values.map(halfOf)));
  const steps = position.map((value, axis) => stepOf(value - centre[axis], -reach, reach, 2 * STEPS));
  const perChannel = harmonics.length / 3;
  const byBand = [
    [0, 3],
    [3, 8],
    [8, 15],
  ].flatMap(([first, end]) =>
    [0, 1, 2].flatMap((channel) => harmonics.slice(channel * perChannel, (channel + 1) * perChannel).slice(first, end)),
  );
  return [
    level === 0 ? reals(position) : bytesOf(Uint16Array.from(steps)),
    reals([...logSizes.map(Math.exp), ...rotation]),
    Uint8Array.from([...color, opacity].map((value) => stepOf(value, 0, 1, 255))),
    level === 2 ? Uint8Array.from(byBand.map((value) => stepOf(value, -1.5, 1.5, 255))) : reals(byBand),
  ];
}

/** A `.ksplat` of one section, at compression level 0, 1 or 2. */
export function ksplatOf(splats: Splats, level: number): Buffer {
  const all = valuesOf(splats);
  const [least, greatest] = rangeOf(all.map(({ position }) => position));
  const reach = Math.max(...greatest.map((value, axis) => value - least[axis]));
  const centres =
    level === 0 ? [] : all.filter((_, index) => index % BUCKET_SPLATS === 0).map(({ position }) => position);
  const partial = level > 0 && all.length % BUCKET_SPLATS > 0 ? [all.length % BUCKET_SPLATS] : [];

  const headers = new Uint32Array(5120 / 4);
  headers.set([0x100, 1, 1, all.length, all.length, level]);
  headers.set([all.length, all.length, BUCKET_SPLATS, centres.length, 0, 12, STEPS, 0], 1024);
  headers.set([centres.length - partial.length, partial.length, splats.shDegree], 1024 + 8);
  new Float32Array(headers.buffer)[1024 + 4] = 2 * reach;
  return Buffer.concat([
    bytesOf(headers),
    bytesOf(Uint32Array.from(partial)),
    bytesOf(Float32Array.from(centres.flat())),
    ...all.flatMap((splat, index) =>
      recordOf(splat, level, centres[Math.floor(index / BUCKET_SPLATS)] ?? least, reach),
    ),
  ]);
}

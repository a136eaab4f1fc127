import type { SplatSource } from '../../data/splat/source.ts';
import type { ReadableFormat } from '../format.ts';

function isSplatRecord(record: Buffer): boolean {
  const floats = [0, 4, 8, 12, 16, 20].map((at) => record.readFloatLE(at));
  const size = Math.max(...floats.slice(3));
  const turn = Math.hypot(...[...record.subarray(28, 32)].map((byte) => byte / 128 - 1));
  const isText = record.every((byte) => byte >= 9 && byte < 127);
  const inRange = floats.every((value, index) => value < 1e8 && value >= (index < 3 ? -1e8 : 0));
  return inRange && (size === 0 || size > 1e-12) && turn > 0.5 && turn < 1.5 && !isText;
}

/** A `.splat` has no header at all, so most of its first records must make sense as splats. */
function isDotSplat(head: Buffer): boolean {
  const records = Array.from({ length: Math.min(head.length >> 5, 32) }, (_, index) =>
    head.subarray(32 * index, 32 * index + 32),
  );
  return records.filter(isSplatRecord).length * 2 > records.length;
}

export const dotSplat: ReadableFormat<SplatSource> = {
  name: '.splat',
  kinds: ['splats'],
  extensions: ['.splat'],
  matches: () => false,
  admits: isDotSplat,
  read: async ({ path }, context) => (await import('./codec.ts')).readDotSplat(path, context),
};

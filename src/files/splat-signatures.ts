export const isSpz = (head: Buffer): boolean =>
  ['NGSP', '\x1f\x8b\x08'].some((magic) => head.toString('latin1', 0, magic.length) === magic);

export const isZip = (head: Buffer): boolean => head.toString('latin1', 0, 4) === 'PK\x03\x04';

export const isGlb = (head: Buffer): boolean => head.toString('latin1', 0, 4) === 'glTF';

export const isJson = (head: Buffer): boolean => /^\s*\{\s*"/.test(head.toString('utf8', 0, 256));

/** It has no magic number: its version is 0.1, and its 4096-byte header is almost all zeros. */
export const isKsplat = (head: Buffer): boolean =>
  head.length >= 4096 && head.readUInt32LE(0) === 0x100 && head.subarray(64, 4096).every((byte) => byte === 0);

function isSplatRecord(record: Buffer): boolean {
  const floats = [0, 4, 8, 12, 16, 20].map((at) => record.readFloatLE(at));
  const size = Math.max(...floats.slice(3));
  const turn = Math.hypot(...[...record.subarray(28, 32)].map((byte) => byte / 128 - 1));
  const isText = record.every((byte) => byte >= 9 && byte < 127);
  const inRange = floats.every((value, index) => value < 1e8 && value >= (index < 3 ? -1e8 : 0));
  return inRange && (size === 0 || size > 1e-12) && turn > 0.5 && turn < 1.5 && !isText;
}

/** A `.splat` has no header at all, so most of its first records must make sense as splats. */
export function isDotSplat(head: Buffer): boolean {
  const records = Array.from({ length: Math.min(head.length >> 5, 32) }, (_, index) =>
    head.subarray(32 * index, 32 * index + 32),
  );
  return records.filter(isSplatRecord).length * 2 > records.length;
}

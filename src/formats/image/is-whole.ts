import { crc32 } from 'node:zlib';

const PNG_SIGNATURE = '\x89PNG\r\n\x1a\n';
/** A chunk's length, type and checksum. */
const CHUNK_BYTES = 12;
const [START_OF_SCAN, END_OF_IMAGE] = [0xda, 0xd9].map((marker) => Buffer.of(0xff, marker));

function isWholePng(bytes: Buffer): boolean {
  if (bytes.toString('latin1', 0, PNG_SIGNATURE.length) !== PNG_SIGNATURE) return false;
  for (let at = PNG_SIGNATURE.length; at + CHUNK_BYTES <= bytes.length; ) {
    const end = at + CHUNK_BYTES + bytes.readUInt32BE(at);
    if (end > bytes.length || crc32(bytes.subarray(at + 4, end - 4)) !== bytes.readUInt32BE(end - 4)) return false;
    if (bytes.toString('latin1', at + 4, at + 8) === 'IEND') return true;
    at = end;
  }
  return false;
}

/** What can be told without decoding: a PNG's checksums hold, or a JPEG, which has none, is not cut short. */
export function isWholeImage(data: Uint8Array, format: 'png' | 'jpeg'): boolean {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
  return format === 'png' ? isWholePng(bytes) : bytes.lastIndexOf(END_OF_IMAGE) > bytes.lastIndexOf(START_OF_SCAN);
}

// The central directory, as PKWARE's APPNOTE 6.3 describes it, with ZIP64.

import { AssetError } from '../../core/errors.ts';
import type { Allowance } from './allowance.ts';
import { type ByteSource, bytesAt } from './archive.ts';

export interface ZipEntry {
  name: Buffer;
  flags: number;
  method: number;
  crc: number;
  packedBytes: number;
  bytes: number;
  headerAt: number;
  isLink: boolean;
}

const END_BYTES = 22;
const END64_BYTES = 56;
const LOCATOR_BYTES = 20;
const MOST_COMMENT_BYTES = 65535;
const ENTRY_BYTES = 46;
const MOST_DIRECTORY_BYTES = 2 ** 28;
/** A field that holds this has its value in the ZIP64 extra field. */
const SEE_ZIP64 = 0xffffffff;
const EXTRA = { zip64: 1, unicodePath: 0x7075 };

export const damagedZip = (cause: string): AssetError =>
  new AssetError('bad-zip', `The zip is damaged or cut short (${cause}). Export, copy or download it again.`);

const uint64At = (bytes: Buffer, at: number): number => Number(bytes.readBigUInt64LE(at));

/** The directory, and how many bytes come before the place from which the zip counts its offsets. */
function findDirectory(zip: ByteSource, allowance: Allowance): { directory: Buffer; origin: number } {
  const tailAt = Math.max(0, zip.size - END64_BYTES - LOCATOR_BYTES - END_BYTES - MOST_COMMENT_BYTES);
  const tail = bytesAt(zip, tailAt, zip.size);
  const end = tail.length < END_BYTES ? -1 : tail.lastIndexOf('PK\x05\x06', tail.length - END_BYTES, 'latin1');
  if (end < 0) throw damagedZip('its list of files is missing');
  const end64 = end - LOCATOR_BYTES - END64_BYTES;
  const isZip64 = end64 >= 0 && tail.toString('latin1', end64, end64 + 4) === 'PK\x06\x06';
  const length = isZip64 ? uint64At(tail, end64 + 40) : tail.readUInt32LE(end + 12);
  const offset = isZip64 ? uint64At(tail, end64 + 48) : tail.readUInt32LE(end + 16);
  const start = tailAt + (isZip64 ? end64 : end) - length;
  if (start < 0 || offset > start) throw damagedZip('its list of files is out of place');
  if (length > MOST_DIRECTORY_BYTES) allowance.count(length / ENTRY_BYTES, 0);
  return { directory: bytesAt(zip, start, length), origin: start - offset };
}

function readExtraFields(extra: Buffer, entry: ZipEntry): void {
  for (let at = 0; at + 4 <= extra.length; at += 4 + extra.readUInt16LE(at + 2)) {
    const field = extra.subarray(at + 4, at + 4 + extra.readUInt16LE(at + 2));
    if (extra.readUInt16LE(at) === EXTRA.unicodePath && field.length > 5) entry.name = field.subarray(5);
    if (extra.readUInt16LE(at) !== EXTRA.zip64) continue;
    const large = (['bytes', 'packedBytes', 'headerAt'] as const).filter((key) => entry[key] === SEE_ZIP64);
    if (field.length < 8 * large.length) throw damagedZip('a large file has no size');
    for (const [place, key] of large.entries()) entry[key] = uint64At(field, 8 * place);
  }
}

export function readZipDirectory(zip: ByteSource, allowance: Allowance): ZipEntry[] {
  const { directory, origin } = findDirectory(zip, allowance);
  const entries: ZipEntry[] = [];
  for (let at = 0; at < directory.length; ) {
    const nameAt = at + ENTRY_BYTES;
    if (nameAt > directory.length || directory.toString('latin1', at, at + 4) !== 'PK\x01\x02') {
      throw damagedZip('its list of files cannot be read');
    }
    const extraAt = nameAt + directory.readUInt16LE(at + 28);
    const commentAt = extraAt + directory.readUInt16LE(at + 30);
    const entry: ZipEntry = {
      name: directory.subarray(nameAt, extraAt),
      flags: directory.readUInt16LE(at + 8),
      method: directory.readUInt16LE(at + 10),
      crc: directory.readUInt32LE(at + 16),
      packedBytes: directory.readUInt32LE(at + 20),
      bytes: directory.readUInt32LE(at + 24),
      headerAt: directory.readUInt32LE(at + 42),
      isLink: directory.readUInt16LE(at + 40) >> 12 === 0o12,
    };
    readExtraFields(directory.subarray(extraAt, commentAt), entry);
    entry.headerAt += origin;
    allowance.count(1, entry.bytes);
    entries.push(entry);
    at = commentAt + directory.readUInt16LE(at + 32);
  }
  return entries;
}

import { isUtf8 } from 'node:buffer';
import { AssetError } from '../../core/errors.ts';
import { Allowance } from './allowance.ts';
import { type Archive, type ByteSource, boundedSource, bytesAt, memberPath } from './archive.ts';
import { crc32, Inflater } from './inflater.ts';
import { damagedZip, readZipDirectory, type ZipEntry } from './zip-directory.ts';

const METHOD = { stored: 0, deflate: 8, deflate64: 9 };
const FLAG = { encrypted: 1, utf8: 1 << 11 };
const LOCAL_HEADER_BYTES = 30;
/** macOS keeps Finder's notes on each file here, under the file's own extension. */
const FINDER_NOTES = /^__MACOSX\//;

function dataOf(zip: ByteSource, { headerAt, packedBytes }: ZipEntry, name: string): ByteSource {
  const header = bytesAt(zip, headerAt, LOCAL_HEADER_BYTES);
  if (header.length < LOCAL_HEADER_BYTES || header.toString('latin1', 0, 4) !== 'PK\x03\x04') {
    throw damagedZip(`${name} is not where it is listed`);
  }
  const start = headerAt + LOCAL_HEADER_BYTES + header.readUInt16LE(26) + header.readUInt16LE(28);
  if (start + packedBytes > zip.size) throw damagedZip(`${name} has a false size`);
  return boundedSource(packedBytes, (into, position) => zip.readSync(into, start + position));
}

/** A member that is read from start to end is checked on the way. */
function storedSource(data: ByteSource, check: (crc: number) => void): ByteSource {
  let [checkedBytes, crc] = [0, 0];
  return boundedSource(data.size, (into, position) => {
    data.readSync(into, position);
    if (position > checkedBytes || position + into.length <= checkedBytes) return;
    crc = crc32(into.subarray(checkedBytes - position), crc);
    checkedBytes = position + into.length;
    if (checkedBytes === data.size) check(crc);
  });
}

function openMember(zip: ByteSource, entry: ZipEntry, name: string, allowance: Allowance): ByteSource {
  const { method, bytes } = entry;
  if (entry.flags & FLAG.encrypted) {
    throw new AssetError('encrypted-zip', 'The zip has a password. Unpack it, and name the input inside.');
  }
  if (!Object.values(METHOD).includes(method)) {
    throw new AssetError('unsupported-format', `The zip packs ${name} by a method other than Deflate. Unpack it.`);
  }
  const data = dataOf(zip, entry, name);
  const damaged = (cause: string): AssetError => damagedZip(`${name}: ${cause}`);
  const check = (crc: number): undefined => {
    if (crc !== entry.crc) throw damaged('its checksum is wrong');
  };
  if (method === METHOD.stored) return storedSource(data, check);
  const framing = { isWide: method === METHOD.deflate64, afterStream: (_: number, crc: number) => check(crc), damaged };
  const inflater = new Inflater(data, 0, framing, allowance);
  return boundedSource(bytes, (into, position) => {
    const isShort = inflater.read(into, position) < into.length;
    // Asking for one byte more leads to the stream's end, and so to its checksum.
    if (isShort || (position + into.length === bytes && inflater.read(new Uint8Array(1), bytes) > 0)) {
      throw damaged('it has a false size');
    }
  });
}

/** A zip's index. Other bytes may come before the zip, as in a `.tilt`. */
export function openZip(zip: ByteSource, allowance = new Allowance()): Archive {
  const entries = readZipDirectory(zip, allowance);
  // A zip need not say how its names are written. macOS writes UTF-8, and Japanese Windows Shift-JIS.
  const isUnicode = ({ flags, name }: ZipEntry): boolean => (flags & FLAG.utf8) !== 0 || isUtf8(name);
  const unflagged = new TextDecoder(entries.every(isUnicode) ? 'utf-8' : 'shift_jis');
  const members: Archive['members'] = new Map();
  for (const entry of entries) {
    const name = entry.flags & FLAG.utf8 ? entry.name.toString() : unflagged.decode(entry.name);
    const path = memberPath(name);
    if (path === '' || /[\\/]$/.test(name) || entry.isLink || FINDER_NOTES.test(path)) continue;
    members.set(path, () => openMember(zip, entry, path, allowance));
  }
  return { members };
}

import { once } from 'node:events';
import { constants, createGunzip, gunzipSync } from 'node:zlib';
import { AssetError, codeOf, messageOf } from '../../core/errors.ts';
import { expectMemory } from '../../core/expect-memory.ts';
import { cutShort, MAX_UNPACKED_BYTES } from '../splat-rows/blocks.ts';
import { ANTIALIASED_FLAG, HEADER_BYTES, MAGIC, streamWidths, ZSTD_HEADER_BYTES } from './format.ts';
import { fitsFrame, loadZstd } from './zstd.ts';

const EXTENSIONS_FLAG = 2;
const COORDINATE_SYSTEM_EXTENSION = 0xadbe0003;
const MAX_EXTENSION_BYTES = 2 ** 20;
/** Deflate cannot shrink anything further, and the reference reader allows zstd no more for positions. */
const MAX_RATIO = 1032;
/** A process cannot exit while zlib is at work on a slice, and Ctrl-C must not wait. */
const SLICE_BYTES = 2 ** 22;

interface SpzHeader {
  version: number;
  count: number;
  shDegree: number;
  fractionalBits: number;
  antialiased: boolean;
  widths: number[];
}

export interface SpzFile extends SpzHeader {
  /** The reference library's number for the axes that the file declares, or 0. */
  coordinateSystem: number;
  stream(index: number): Uint8Array;
}

const damaged = (cause: string): AssetError =>
  new AssetError('bad-spz', `The SPZ is damaged: ${cause}. Copy or export it again.`);

function parseHeader(bytes: Buffer): SpzHeader {
  if (bytes.length < HEADER_BYTES) throw cutShort('it ends inside its header');
  if (bytes.readUInt32LE(0) !== MAGIC) {
    throw new AssetError('unknown-format', 'It is a gzip file that holds no SPZ. Unpack it first.');
  }
  const [version, count] = [bytes.readUInt32LE(4), bytes.readUInt32LE(8)];
  const [shDegree, fractionalBits, flags] = bytes.subarray(12);
  if (version < 2 || version > 4) {
    throw new AssetError('unsupported-version', `Its SPZ version is ${version}. Export it as version 2, 3 or 4.`);
  }
  if (shDegree > 4 || fractionalBits > 30) throw damaged('its header is out of range');
  const antialiased = (flags & ANTIALIASED_FLAG) !== 0;
  return { version, count, shDegree, fractionalBits, antialiased, widths: streamWidths(version, shDegree) };
}

const bytesOf = (count: number, widths: number[]): number => count * widths.reduce((sum, width) => sum + width, 0);

function checkSize({ count, widths }: SpzHeader, leastPackedBytes: number, fileBytes: number): void {
  if (leastPackedBytes > fileBytes) throw cutShort(`it cannot hold the ${count} splats that it claims`);
  if (bytesOf(count, widths) > MAX_UNPACKED_BYTES) {
    throw new AssetError('too-large', `The SPZ unpacks to more than ${MAX_UNPACKED_BYTES / 1e9} GB. Split it.`);
  }
  expectMemory('spz', bytesOf(count, widths));
}

/** Each extension is a type, a length and a payload. */
function findCoordinateSystem(header: Buffer, extensions: Buffer): number {
  if (!(header[14] & EXTENSIONS_FLAG)) return 0;
  for (let at = 0; at + 12 <= extensions.length; at += 8 + extensions.readUInt32LE(at + 4)) {
    const system = extensions.readUInt32LE(at + 8);
    if (extensions.readUInt32LE(at) === COORDINATE_SYSTEM_EXTENSION && system <= 16) return system;
  }
  return 0;
}

function gzipError(error: unknown): never {
  if (codeOf(error) === 'Z_BUF_ERROR') throw cutShort('its gzip stream does not end');
  throw damaged(messageOf(error));
}

function gunzipStart(bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes.subarray(0, 2048), { finishFlush: constants.Z_SYNC_FLUSH });
  } catch (error) {
    gzipError(error);
  }
}

const streamStart = ({ count, widths }: SpzHeader, index: number): number =>
  HEADER_BYTES + bytesOf(count, widths.slice(0, index));

/** Versions 2 and 3, out of their gzip: the header, the streams, and then any extensions. */
function openPlain(bytes: Buffer): SpzFile {
  const header = parseHeader(bytes);
  const end = streamStart(header, header.widths.length);
  if (bytes.length < end) throw cutShort(`it does not hold the ${header.count} splats that it claims`);
  return {
    ...header,
    coordinateSystem: findCoordinateSystem(bytes, bytes.subarray(end)),
    stream: (index) => bytes.subarray(streamStart(header, index), streamStart(header, index + 1)),
  };
}

async function openGzip(packed: Buffer): Promise<SpzFile> {
  const header = parseHeader(gunzipStart(packed));
  const end = streamStart(header, header.widths.length);
  checkSize(header, end / MAX_RATIO, packed.length);
  const chunkSize = end + MAX_EXTENSION_BYTES;
  const inflater = createGunzip({ chunkSize });
  // Until it is full, zlib gives out successive parts of one buffer of that size.
  let plain: Buffer = Buffer.alloc(0);
  inflater.on('data', (part: Buffer) => {
    const size = plain.length + part.length;
    if (size < chunkSize) plain = Buffer.from(part.buffer, 0, size);
    else inflater.destroy(new Error('it holds more than its header says'));
  });
  for (let at = 0; at < packed.length; at += SLICE_BYTES) inflater.write(packed.subarray(at, at + SLICE_BYTES));
  await once(inflater.end(), 'end').catch(gzipError);
  return openPlain(plain);
}

/** Version 4: a plain header, extensions, a table of sizes, and then each stream in zstd. */
async function openZstd(bytes: Buffer): Promise<SpzFile> {
  const header = parseHeader(bytes);
  const { count, widths } = header;
  checkSize(header, Math.max(ZSTD_HEADER_BYTES, (count * widths[0]) / MAX_RATIO), bytes.length);
  const [streamCount, table] = [bytes[15], bytes.readUInt32LE(16)];
  if (streamCount !== widths.filter((width) => width * count > 0).length) throw damaged('it lacks a stream');
  let end = table + 16 * streamCount;
  if (end > bytes.length) throw cutShort('it ends inside its table of streams');
  const frames = widths.slice(0, streamCount).map((width, index) => {
    const start = end;
    end += Number(bytes.readBigUInt64LE(table + 16 * index));
    if (end > bytes.length) throw cutShort('it ends inside a stream');
    const frame = bytes.subarray(start, end);
    if (!fitsFrame(frame, count * width)) throw damaged('a stream is not zstd of the right size');
    return frame;
  });

  const { decompress } = await loadZstd();
  function unpack(index: number): Uint8Array {
    const size = count * widths[index];
    try {
      const stream = size > 0 ? decompress(frames[index], { defaultHeapSize: size }) : new Uint8Array();
      if (stream.length === size) return stream;
    } catch {
      // The library's error gives only a number.
    }
    throw damaged('a stream cannot be unpacked');
  }
  const streams: Uint8Array[] = [];
  return {
    ...header,
    coordinateSystem: findCoordinateSystem(bytes, bytes.subarray(ZSTD_HEADER_BYTES, table)),
    stream(index) {
      streams[index] ??= unpack(index);
      return streams[index];
    },
  };
}

export async function openSpz(bytes: Buffer): Promise<SpzFile> {
  if (bytes[0] === 0x1f) return openGzip(bytes);
  // A download may have taken an older version's gzip off.
  return parseHeader(bytes).version < 4 ? openPlain(bytes) : openZstd(bytes);
}

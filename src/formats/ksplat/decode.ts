import type { InputFile } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { coefficientCount, type SplatSource } from '../../data/splat/source.ts';
import { Block, cutShort, joinSources, plainSource, readBytes, type Step } from '../splat-rows/blocks.ts';
import {
  adjacent,
  type Column,
  FIRST_HARMONIC,
  POSITION,
  ROTATION,
  rgbaBytes,
  SCALE,
  type Stored,
} from '../splat-rows/columns.ts';
import { refuseUnfinished } from '../splat-rows/unfinished.ts';

const HEADER_BYTES = 4096;
const SECTION_HEADER_BYTES = 1024;
const CENTRE_BYTES = 12;
const USUAL_HARMONICS_RANGE = 1.5;

/** By compression level: the type of sizes and rotations and its bytes, and the same for harmonics. */
const LEVELS = [
  { shape: 'float', shapeBytes: 4, harmonic: 'float', harmonicBytes: 4 },
  { shape: 'half', shapeBytes: 2, harmonic: 'half', harmonicBytes: 2 },
  { shape: 'half', shapeBytes: 2, harmonic: 'uchar', harmonicBytes: 1 },
] as const;

interface Section {
  count: number;
  shDegree: number;
  /** Where its records lie in the file. */
  start: number;
  recordBytes: number;
  /** Above level 0, positions are 16-bit steps from the centre of a bucket. */
  buckets: { ends: Uint32Array; centres: Buffer; position: Stored } | null;
}

const damaged = (cause: string): AssetError =>
  new AssetError('bad-ksplat', `The .ksplat is damaged: ${cause}. Export it again.`);

/** The number of the splat after each bucket's last. Full buckets come first, then those of listed lengths. */
function bucketEnds(header: Buffer, lengths: Buffer, count: number): Uint32Array {
  const [fullLength, bucketCount, fullCount] = [8, 12, 32].map((at) => header.readUInt32LE(at));
  if (header.readUInt16LE(20) !== CENTRE_BYTES || fullCount + lengths.length / 4 > bucketCount) {
    throw damaged('its buckets do not add up');
  }
  let end = 0;
  const ends = Uint32Array.from({ length: fullCount + lengths.length / 4 }, (_, bucket) => {
    end = Math.min(count, end + (bucket < fullCount ? fullLength : lengths.readUInt32LE(4 * (bucket - fullCount))));
    return end;
  });
  if (end < count) throw damaged('some splats are in no bucket');
  return ends;
}

function readSections(file: InputFile, sectionCount: number, level: number): Section[] {
  const { shapeBytes, harmonicBytes } = LEVELS[level];
  let position = HEADER_BYTES;
  const take = (length: number): Buffer => {
    position += length;
    return readBytes(file, position - length, length);
  };
  const headers = take(sectionCount * SECTION_HEADER_BYTES);
  const sections: Section[] = [];
  for (let at = 0; at < headers.length; at += SECTION_HEADER_BYTES) {
    const header = headers.subarray(at);
    const room = header.readUInt32LE(4);
    const count = Math.min(header.readUInt32LE(0) || room, room);
    const shDegree = header.readUInt16LE(40);
    if (shDegree > 3) throw damaged(`it claims harmonics of degree ${shDegree}`);
    const recordBytes = 10 * shapeBytes + 4 + 3 * coefficientCount(shDegree) * harmonicBytes;
    const lengths = take(4 * header.readUInt32LE(36));
    const centres = take(header.readUInt16LE(20) * header.readUInt32LE(12));
    const start = position;
    position += room * recordBytes;
    if (position > file.size) throw cutShort('it ends inside a section');
    if (count === 0) continue;
    refuseUnfinished(file, start, start + count * recordBytes, recordBytes);
    const halfSide = header.readFloatLE(16) / 2;
    const steps: Stored = {
      type: 'ushort',
      offset: 0,
      gain: halfSide / (header.readUInt32LE(24) || 32767),
      bias: -halfSide,
    };
    const buckets = level > 0 ? { ends: bucketEnds(header, lengths, count), centres, position: steps } : null;
    sections.push({ count, shDegree, start, recordBytes, buckets });
  }
  return sections;
}

/** Harmonics are stored band by band, and within a band channel by channel. */
function harmonicTargets(shDegree: number): number[] {
  return [1, 2, 3].slice(0, shDegree).flatMap((band) =>
    [0, 1, 2].flatMap((channel) => {
      const first = FIRST_HARMONIC + channel * coefficientCount(shDegree) + coefficientCount(band - 1);
      return Array.from({ length: 2 * band + 1 }, (_, index) => first + index);
    }),
  );
}

function columnsOfSection(fileHeader: Buffer, level: number, section: Section): Column[] {
  const { shape, shapeBytes, harmonic } = LEVELS[level];
  const least = fileHeader.readFloatLE(36) || -USUAL_HARMONICS_RANGE;
  const greatest = fileHeader.readFloatLE(40) || USUAL_HARMONICS_RANGE;
  const range = harmonic === 'uchar' ? { gain: (greatest - least) / 255, bias: least } : {};
  return [
    ...adjacent(POSITION, section.buckets?.position ?? { type: 'float', offset: 0 }),
    ...adjacent(SCALE, { type: shape, offset: 3 * shapeBytes, curve: 'log' }),
    ...adjacent(ROTATION, { type: shape, offset: 6 * shapeBytes }),
    ...rgbaBytes(10 * shapeBytes),
    ...adjacent(harmonicTargets(section.shDegree), { type: harmonic, offset: 10 * shapeBytes + 4, ...range }),
  ];
}

function bucketStep({ arena, rows, rowBytes }: Block, buckets: NonNullable<Section['buckets']>): Step {
  const [ends, centres] = [arena.adopt(buckets.ends).byteOffset, arena.adopt(buckets.centres).byteOffset];
  let bucket = 0;
  return (first, count) => {
    bucket = arena.kernels.addBucketCentres(rows, rowBytes, first, count, bucket, ends, centres);
  };
}

/** The `.ksplat` of GaussianSplats3D, at any compression level. */
export function readKsplat(file: InputFile): SplatSource {
  const fileHeader = readBytes(file, 0, HEADER_BYTES);
  const level = fileHeader.readUInt16LE(20);
  if (level >= LEVELS.length) throw damaged(`it claims compression level ${level}`);
  const parts = readSections(file, fileHeader.readUInt32LE(4), level).map((section) =>
    plainSource('ksplat', section.count, section.shDegree, (context) => {
      const { count, shDegree, start, recordBytes, buckets } = section;
      const block = new Block(shDegree, 2 * (buckets?.centres.length ?? 0));
      const records = { file: context.open(file.path), start };
      const readRecords = block.columns(records, recordBytes, columnsOfSection(fileHeader, level, section));
      return block.cursor(count, buckets ? [readRecords, bucketStep(block, buckets)] : [readRecords]);
    }),
  );
  return joinSources('ksplat', parts);
}

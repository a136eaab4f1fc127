import type { InputFile } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import type { SplatSource } from '../../data/splat/source.ts';
import { Block, MAX_RECORD_BYTES, plainSource, readBytes, type Step, withLighter } from '../splat-rows/blocks.ts';
import { asOpacity, type Column, compileColumns, constant, FIRST_HARMONIC, OPACITY } from '../splat-rows/columns.ts';
import { checkCounts, locate } from './elements.ts';
import { fixedSize, type PlyElement, type PlyHeader, type PlyType } from './header.ts';
import { findHarmonics } from './splat-layout.ts';

export const CHUNK_SPLATS = 256;
export const WORDS = ['packed_position', 'packed_rotation', 'packed_scale', 'packed_color'];
/** In the order that `decodeCompressedPly` reads them. */
export const RANGES = [
  ['x', 'y', 'z'],
  ['scale_x', 'scale_y', 'scale_z'],
  ['r', 'g', 'b'],
].flatMap((names) => ['min_', 'max_'].flatMap((end) => names.map((name) => end + name)));
const FIRST_COLOR_RANGE = RANGES.indexOf('min_r');

interface Table {
  element: PlyElement;
  start: number;
  recordBytes: number;
}

const damaged = (cause: string): AssetError =>
  new AssetError('bad-ply', `The compressed PLY ${cause}. Export the file again.`);

function findTable(file: InputFile, header: PlyHeader, name: string, leastCount: number): Table {
  let start = header.dataOffset;
  for (const element of header.elements) {
    const recordBytes = fixedSize(header, element);
    if (recordBytes === null || header.encoding !== 'binary_little_endian')
      throw damaged('is not plain little-endian binary');
    if (element.name === name && element.count >= leastCount && recordBytes <= MAX_RECORD_BYTES / 4) {
      checkCounts(header, element, file.size);
      return { element, start, recordBytes };
    }
    start += element.count * recordBytes;
  }
  throw damaged(`has no "${name}" element that fits its splats`);
}

function find({ element }: Table, name: string, type: PlyType): { type: PlyType; offset: number } {
  const property = element.properties.find((candidate) => candidate.name === name && candidate.type === type);
  if (!property) throw damaged(`lacks the ${type} property ${name}`);
  return locate(element, property);
}

/** Files from before colours had ranges store them from 0 to 1. */
function rangeColumns(chunks: Table): Column[] {
  const hasColors = chunks.element.properties.some(({ name }) => name === 'min_r');
  return RANGES.map((name, to) =>
    hasColors || to < FIRST_COLOR_RANGE
      ? { ...find(chunks, name, 'float'), to }
      : constant(to, Number(name.startsWith('max'))),
  );
}

/** Brings every chunk's ranges into the arena, and gives their address. */
function readRanges(
  { arena }: Block,
  file: InputFile,
  { element, start, recordBytes }: Table,
  columns: Column[],
): number {
  const records = arena.adopt(readBytes(file, start, element.count * recordBytes));
  const ranges = arena.allocate(Float32Array, element.count * RANGES.length).byteOffset;
  compileColumns(arena, columns, { recordBytes, rowBytes: 4 * RANGES.length })(
    records.byteOffset,
    element.count,
    ranges,
  );
  return ranges;
}

function packedStep(
  block: Block,
  file: InputFile,
  { start, recordBytes }: Table,
  offsets: number[],
  allRanges: number,
): Step {
  const { arena, rows, rowBytes } = block;
  const words = arena.adopt(Uint32Array.from(offsets)).byteOffset;
  const opacity: Column = { type: 'uchar', offset: offsets[3], ...asOpacity(255), to: OPACITY };
  const readOpacity = compileColumns(arena, [opacity], { recordBytes, rowBytes });
  const load = block.window({ file, start }, recordBytes);
  return (first, count) => {
    const records = load(first, count);
    arena.kernels.decodeCompressedPly(records, recordBytes, words, first, count, allRanges, rows, rowBytes);
    readOpacity(records, count, rows);
  };
}

function harmonicSteps(block: Block, file: InputFile, { start, recordBytes }: Table, columns: Column[]): Step[] {
  const { arena, rows, rowBytes } = block;
  return [
    block.columns({ file, start }, recordBytes, columns),
    (_, count) => arena.kernels.stretchHarmonicEnds(rows + 4 * FIRST_HARMONIC, rowBytes, count, columns.length),
  ];
}

/** SuperSplat's compressed PLY: 16 bytes a splat, within ranges that 256 splats share, and a byte a harmonic. */
export function compressedPlySource(file: InputFile, header: PlyHeader): SplatSource {
  const vertices = findTable(file, header, 'vertex', 0);
  const { count } = vertices.element;
  const offsets = WORDS.map((name) => find(vertices, name, 'uint').offset);
  const chunks = findTable(file, header, 'chunk', Math.ceil(count / CHUNK_SPLATS));
  const ranges = rangeColumns(chunks);
  const restNames = header.elements.find(({ name }) => name === 'sh')?.properties.map(({ name }) => name);
  const { shDegree: fileDegree, harmonics } = findHarmonics(restNames ?? []);
  const rest = fileDegree > 0 ? findTable(file, header, 'sh', count) : vertices;
  const restColumns = harmonics.map((name, index) => ({
    ...find(rest, name, 'uchar'),
    gain: 8 / 256,
    bias: 4 / 256 - 4,
    to: FIRST_HARMONIC + index,
  }));

  return withLighter(fileDegree, (shDegree) =>
    plainSource('compressed-ply', count, shDegree, (context) => {
      const input = context.open(file.path);
      const block = new Block(shDegree, 3 * chunks.element.count * chunks.recordBytes);
      const packed = packedStep(block, input, vertices, offsets, readRanges(block, input, chunks, ranges));
      return block.cursor(count, shDegree > 0 ? [packed, ...harmonicSteps(block, input, rest, restColumns)] : [packed]);
    }),
  );
}

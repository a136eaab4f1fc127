import { placeSplats } from '../../data/splat/place-splats.ts';
import { chainTurns, HALF_TURN_ABOUT_X, signTurn, turnAbout } from '../../data/splat/placement.ts';
import { coefficientCount, type SplatCursor, type SplatSource, type Turn } from '../../data/splat/source.ts';
import { Block, plainSource, type Step, withLighter } from '../splat-rows/blocks.ts';
import {
  adjacent,
  asOpacity,
  COLOR,
  type Column,
  FIRST_HARMONIC,
  OPACITY,
  POSITION,
  ROTATION,
  SCALE,
} from '../splat-rows/columns.ts';
import { openSpz, type SpzFile } from './container.ts';
import { COLOR_SCALE, HARMONIC_SIGNS } from './format.ts';

const RIGHT_UP_BACK = 4;

const flipped = (column: Column, sign: number): Column => ({
  ...column,
  gain: (column.gain ?? 1) * sign,
  bias: (column.bias ?? 0) * sign,
});

const turned = (xyz: Column[]): Column[] => xyz.map((column, axis) => flipped(column, HALF_TURN_ABOUT_X[axis][axis]));

/** The three channels of a coefficient lie together. */
function harmonicColumns(shDegree: number): Column[] {
  const coefficients = coefficientCount(shDegree);
  return HARMONIC_SIGNS.slice(0, coefficients).flatMap((sign, index) => {
    const targets = [0, 1, 2].map((channel) => FIRST_HARMONIC + channel * coefficients + index);
    return adjacent(targets, { type: 'uchar', offset: 3 * index, gain: sign / 128, bias: -sign });
  });
}

function rotationSteps(file: SpzFile, block: Block): Step[] {
  const { arena, rows, rowBytes } = block;
  if (file.version > 2) {
    const load = block.window(file.stream(4), 4);
    return [(first, count) => arena.kernels.decodeSpzRotations(load(first, count), count, rows, rowBytes)];
  }
  const xyz = turned(adjacent(ROTATION.slice(1), { type: 'uchar', offset: 0, gain: 1 / 127.5, bias: -1 }));
  return [block.columns(file.stream(4), 3, xyz), (_, count) => arena.kernels.completeRotations(rows, rowBytes, count)];
}

function openRows(file: SpzFile, shDegree: number): SplatCursor {
  const block = new Block(shDegree);
  const read = (stream: number, columns: Column[]): Step =>
    block.columns(file.stream(stream), file.widths[stream], columns);
  return block.cursor(file.count, [
    read(1, [{ type: 'uchar', offset: 0, ...asOpacity(255), to: OPACITY }]),
    read(2, adjacent(COLOR, { type: 'uchar', offset: 0, gain: 1 / (255 * COLOR_SCALE), bias: -0.5 / COLOR_SCALE })),
    read(3, adjacent(SCALE, { type: 'uchar', offset: 0, gain: 1 / 16, bias: -10 })),
    ...rotationSteps(file, block),
    read(0, turned(adjacent(POSITION, { type: 'int24', offset: 0, gain: 2 ** -file.fractionalBits }))),
    ...(shDegree > 0 ? [read(5, harmonicColumns(shDegree))] : []),
  ]);
}

/**
 * From one of the reference library's 16 systems of axes to a row's. Less 1, the number's bits tell
 * whether x points right, y up and z forward, and whether a quarter turn about x follows.
 */
function turnOfSystem(system: number): Turn {
  const [right, up, forward, quarter] = [1, 2, 4, 8].map((bit) => ((system - 1) & bit) !== 0);
  return chainTurns(signTurn(right ? 1 : -1, up ? -1 : 1, forward ? 1 : -1), turnAbout(0, quarter ? -90 : 0));
}

/** Niantic's SPZ, versions 2 to 4. A fourth band of harmonics is left out. */
export async function decodeSpz(bytes: Buffer): Promise<SplatSource> {
  const file = await openSpz(bytes);
  const system = file.coordinateSystem || RIGHT_UP_BACK;
  const fileTurn = turnOfSystem(system);
  return withLighter(Math.min(file.shDegree, 3), (shDegree) => {
    const rows = plainSource('spz', file.count, shDegree, () => openRows(file, shDegree));
    const source = { ...rows, fileTurn, antialiased: file.antialiased };
    if (system === RIGHT_UP_BACK) return source;
    return placeSplats(source, { turn: chainTurns(HALF_TURN_ABOUT_X, fileTurn), scale: 1, translation: [0, 0, 0] });
  });
}

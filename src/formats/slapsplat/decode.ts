import { basename, dirname } from 'node:path';
import type { ReadContext } from '../../core/context.ts';
import type { Vec3 } from '../../core/geometry.ts';
import type { PartFrame } from '../../data/splat/packed-part.ts';
import { GRID_STEPS, HALF_SIZE, OBJECT_WIDTH } from '../../data/splat/packed-part.ts';
import type { SplatSource } from '../../data/splat/source.ts';
import { namedPath } from '../companion.ts';
import { JsonFields } from '../json-fields.ts';
import { Block, joinSources, plainSource, type Step, withLighter } from '../splat-rows/blocks.ts';
import {
  adjacent,
  type Column,
  compileColumns,
  FIRST_HARMONIC,
  POSITION,
  ROTATION,
  rgbaBytes,
  SCALE,
} from '../splat-rows/columns.ts';
import { HARMONICS, harmonicsFit, IMAGE, readTexture, splatsIn, type Texture } from './textures.ts';
import { fromZUp } from './z-up.ts';

interface Part extends PartFrame {
  image: Texture;
  harmonics: Texture | null;
}

function imageColumns({ center, extent, customScale }: PartFrame): Column[] {
  const unit = (customScale * extent) / OBJECT_WIDTH / HALF_SIZE;
  return [
    ...adjacent(POSITION, { type: 'short', offset: 0, gain: extent / GRID_STEPS }).map((column, axis) => ({
      ...column,
      bias: center[axis],
    })),
    ...adjacent(SCALE, { type: 'uchar', offset: 6, gain: 1 / 32, bias: Math.log(unit) - 7 - 0.5 / 32 }),
    ...adjacent(ROTATION.slice(1), { type: 'char', offset: 9, gain: 1 / 127 }),
    ...rgbaBytes(12),
  ];
}

/** The signed square roots of the coefficients in one of the four lines of a splat's 4 x 4 pixels. */
function rootColumns(line: number, shImpact: number): Column[] {
  return [0, 1, 2, 3].flatMap((pixel) => {
    const coefficient = 4 * line + pixel;
    const gain = shImpact * (coefficient === 11 ? 2 ** 0.25 : 1);
    const targets = coefficient > 0 ? [0, 1, 2].map((channel) => FIRST_HARMONIC + 15 * channel + coefficient - 1) : [];
    return adjacent(targets, { type: 'uchar', offset: 3 * pixel, gain: gain / 255, bias: -gain / 2 });
  });
}

function harmonicsStep(block: Block, { width, data }: Texture, shImpact: number): Step {
  const { arena, rows, rowBytes } = block;
  const across = width / 4;
  const load = block.window(data, 12);
  const lines = [0, 1, 2, 3].map((line) =>
    compileColumns(arena, rootColumns(line, shImpact), { recordBytes: 12, rowBytes }),
  );
  return (first, count) => {
    for (let done = 0, run = 0; done < count; done += run) {
      const [row, column] = [Math.floor((first + done) / across), (first + done) % across];
      run = Math.min(count - done, across - column);
      for (const [line, read] of lines.entries())
        read(load((4 * row + line) * across + column, run), run, rows + done * rowBytes);
    }
    arena.kernels.squareHarmonics(rows + 4 * FIRST_HARMONIC, rowBytes, count, 45);
  };
}

function partSource(part: Part, shDegree: number): SplatSource {
  return plainSource('slapsplat', part.count, shDegree, () => {
    const block = new Block(shDegree);
    return block.cursor(part.count, [
      block.columns(part.image.data, IMAGE.pixelBytes, imageColumns(part)),
      (_, count) => block.arena.kernels.completeRotations(block.rows, block.rowBytes, count),
      ...(part.harmonics && shDegree > 0 ? [harmonicsStep(block, part.harmonics, part.shImpact)] : []),
    ]);
  });
}

function readPart(fields: JsonFields, folder: string, context: ReadContext): Part {
  const count = fields.count('count');
  const [extent, customScale] = [fields.number('extent'), fields.number('customScale')];
  const image = readTexture(namedPath(fields.fileName('image'), folder, context), IMAGE, context);
  const harmonics = fields.has('sh')
    ? readTexture(namedPath(fields.fileName('sh'), folder, context), HARMONICS, context)
    : null;
  if (count * IMAGE.pixelBytes > image.data.length) throw fields.wrong('count', 'within its image');
  if (harmonics && !harmonicsFit(harmonics, image)) {
    throw fields.wrong('sh', 'four times as wide and high as its image');
  }
  const center = fields.numbers('center', 3) as Vec3;
  return { count, center, extent, customScale, shImpact: harmonics ? fields.number('shImpact') : 0, image, harmonics };
}

function sourceOf(parts: Part[], sidecar?: JsonFields): SplatSource {
  const stored = withLighter(parts.some(({ harmonics }) => harmonics) ? 3 : 0, (shDegree) =>
    joinSources(
      'slapsplat',
      parts.map((part) => partSource(part, shDegree)),
    ),
  );
  return sidecar?.has('up') ? fromZUp(stored) : stored;
}

/** Every part that a `.slapsplat.json` lists. */
export function readSlapsplat(sidecar: JsonFields, folder: string, context: ReadContext): SplatSource {
  const parts = sidecar.children('parts');
  if (new Set(parts.map((part) => part.fileName('image'))).size < parts.length)
    throw sidecar.wrong('parts', 'a list of different images');
  return sourceOf(
    parts.map((part) => readPart(part, folder, context)),
    sidecar,
  );
}

/** The one part in an `.image.asset`, placed and sized by the `.slapsplat.json` beside it. */
export function readSlapsplatImage(path: string, context: ReadContext): SplatSource {
  const sidecarPath = `${path.replace(/(\.part\d+)?(\.image)?\.asset$/i, '')}.slapsplat.json`;
  if (context.typeOf(sidecarPath) === 'file') {
    const sidecar = JsonFields.parse(context.read(sidecarPath), '.slapsplat.json');
    const parts = sidecar.children('parts');
    const part = parts.find((fields) => fields.fileName('image').toLowerCase() === basename(path).toLowerCase());
    if (part) return sourceOf([readPart(part, dirname(path), context)], sidecar);
  }
  const image = readTexture(path, IMAGE, context);
  context.warn('no-sidecar', 'No .slapsplat.json lists it, so it is read 65.535 units wide, with a _CustomScale of 1.');
  const count = splatsIn(image);
  return sourceOf([
    { count, center: [0, 0, 0], extent: OBJECT_WIDTH, customScale: 1, shImpact: 0, image, harmonics: null },
  ]);
}

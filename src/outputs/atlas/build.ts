import { createHash } from 'node:crypto';
import type { OutputContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { type JobRow, titleOf } from '../../core/report.ts';
import { readImageHeader } from '../../formats/image/header.ts';
import { pictureOf } from '../picture-of.ts';
import type { AtlasOptions } from './descriptor.ts';
import { cellsPerSheet, placeOf, type Seat, SHEET_SIDE, type Size, seat } from './layout.ts';
import { drawSheet } from './sheet.ts';

interface Remembered {
  /** The option, and the size that it came to. */
  option: AtlasOptions['cell'];
  cell: Size;
  seats: Seat[];
  /** For each sheet, a hash of its bytes and of what it shows. */
  sheets: string[];
}

const signatureOf = (bytes: Buffer, shown: unknown): string =>
  createHash('sha1').update(bytes).update(JSON.stringify(shown)).digest('hex');

function cellSize(option: AtlasOptions['cell'], picture: Buffer): Size {
  if (Array.isArray(option)) return { width: option[0], height: option[1] };
  const { width, height } = readImageHeader(picture) ?? { width: 1, height: 1 };
  const scaled = (side: number): number => Math.max(1, Math.round((side * option) / Math.max(width, height)));
  return { width: scaled(width), height: scaled(height) };
}

/** The UV rectangle is as Unity's `Rect` has it: from the bottom left. */
function indexEntry(row: JobRow, cellNumber: number, cell: Size): object {
  const { sheet, left, top } = placeOf(cellNumber, cell);
  const uv = [left, SHEET_SIDE - top - cell.height, cell.width, cell.height].map((pixels) => pixels / SHEET_SIDE);
  return {
    name: row.name,
    input: row.input,
    member: row.member,
    title: (row.stats.about as { title?: string } | undefined)?.title,
    sheet,
    uv: { x: uv[0], y: uv[1], width: uv[2], height: uv[3] },
  };
}

export async function build(rows: JobRow[], options: AtlasOptions, context: OutputContext): Promise<void> {
  const shown = rows.flatMap((row) => {
    const picture = pictureOf(row);
    return picture
      ? [{ row, key: titleOf(row), hash: picture.hash, read: () => context.read(context.resolve(picture.file)) }]
      : [];
  });
  if (shown.length === 0) {
    throw new AssetError('no-pictures', "None of the job's assets has a picture. Add portrait or png to its outputs.");
  }
  const earlier = context.remembered as Remembered | undefined;
  const keepsSize = earlier && String(earlier.option) === String(options.cell);
  const cell = keepsSize ? earlier.cell : cellSize(options.cell, shown[0].read());
  const seats = seat(shown, earlier?.seats ?? []);
  const tiles = shown.map(({ hash, read }, index) => ({ hash, read, ...placeOf(seats[index].cell, cell) }));

  const extension = options.format === 'png' ? 'png' : 'jpg';
  const sheetCount = Math.floor(Math.max(...seats.map((taken) => taken.cell)) / cellsPerSheet(cell)) + 1;
  const suffixes = Array.from({ length: sheetCount }, (_, sheet) => `${sheet + 1}.${extension}`);
  const sheets: string[] = [];
  let downloadBytes = 0;
  for (const [sheet, suffix] of suffixes.entries()) {
    const own = tiles.filter((tile) => tile.sheet === sheet).sort((a, b) => a.top - b.top || a.left - b.left);
    const existing = context.existing(suffix);
    const bytes =
      existing && signatureOf(existing, [cell, own]) === earlier?.sheets[sheet]
        ? existing
        : await context.stage('encode', () => drawSheet(own, cell, extension === 'jpg'));
    await context.write(suffix, bytes);
    sheets.push(signatureOf(bytes, [cell, own]));
    downloadBytes += bytes.length;
  }

  const index = {
    version: 1,
    size: SHEET_SIDE,
    cell,
    sheets: suffixes.map((suffix) => context.name + suffix),
    entries: shown.map(({ row }, position) => indexEntry(row, seats[position].cell, cell)),
  };
  await context.write('.json', `${JSON.stringify(index, null, 2)}\n`);
  context.remember({ option: options.cell, cell, seats, sheets } satisfies Remembered);
  context.addStats({ downloadBytes, videoBytes: sheetCount * SHEET_SIDE ** 2 * 4 });
}

import type { ReadContext } from '../core/context.ts';
import { AssetError } from '../core/errors.ts';
import type { Drawing } from '../data/trail/drawing.ts';
import { chooseFolderFormat, chooseFormat } from './choose-format.ts';
import { TRAIL_FORMATS } from './formats/trails.ts';

const MAX_FILE_BYTES = 1e9;

/** `chosenExport` picks among the exports of a log. */
export async function readDrawing(path: string, context: ReadContext, chosenExport?: number): Promise<Drawing> {
  const isFolder = context.typeOf(path) === 'folder';
  if (!isFolder && context.open(path).size > MAX_FILE_BYTES) {
    throw new AssetError('too-large', 'It is over 1 GB. Split the drawing, or trim the log.');
  }
  const input = { path, head: isFolder ? Buffer.alloc(0) : context.read(path) };
  const format = isFolder
    ? chooseFolderFormat(TRAIL_FORMATS, path, context)
    : chooseFormat(TRAIL_FORMATS, input, 'a stroke file in UTF-8');
  return context.stage('decode', () => format.read(input, context, chosenExport));
}

import { join } from 'node:path';
import type { ReadContext } from '../core/context.ts';
import { AssetError } from '../core/errors.ts';
import { refusePlaceholder } from '../core/placeholder.ts';
import type { Drawing } from '../data/trail/drawing.ts';
import { decodeQvPenJson } from '../formats/strokes/qvpen-json.ts';
import { decodeQvPenLog } from '../formats/strokes/qvpen-log.ts';
import { isJson, isTilt, isVrchatLog, SKETCH_FILE } from '../formats/strokes/signature.ts';

const MAX_FILE_BYTES = 1e9;

function readWhole(path: string, context: ReadContext): Buffer {
  const file = context.open(path);
  if (file.size > MAX_FILE_BYTES)
    throw new AssetError('too-large', 'It is over 1 GB. Split the drawing, or trim the log.');
  const bytes = Buffer.allocUnsafe(file.size);
  context.stage('read', () => file.readSync(bytes, 0));
  return bytes;
}

async function readTiltFolder(folder: string, context: ReadContext): Promise<Drawing> {
  const { decodeTiltFiles, METADATA_FILE } = await import('../formats/strokes/tilt.ts');
  const [sketch, metadata] = [SKETCH_FILE, METADATA_FILE]
    .map((name) => join(folder, name))
    .map((path) => (context.typeOf(path) === 'file' ? readWhole(path, context) : undefined));
  if (!sketch) throw new AssetError('no-sketch', `It is a folder with no ${SKETCH_FILE}. Name a stroke file.`);
  return decodeTiltFiles(sketch, metadata, context.warn.bind(context));
}

/** `chosenExport` picks among the exports of a log. */
export async function readDrawing(path: string, context: ReadContext, chosenExport?: number): Promise<Drawing> {
  if (context.typeOf(path) === 'folder') return readTiltFolder(path, context);
  const bytes = readWhole(path, context);
  const warn = context.warn.bind(context);
  refusePlaceholder(bytes);
  if (isTilt(bytes) || bytes.toString('latin1', 0, 2) === 'PK') {
    const { decodeTilt } = await import('../formats/strokes/tilt.ts');
    return context.stage('decode', () => decodeTilt(bytes, warn));
  }
  if (isJson(bytes)) return context.stage('decode', () => decodeQvPenJson(bytes));
  if (isVrchatLog(bytes)) return context.stage('decode', () => decodeQvPenLog(bytes, chosenExport, warn));
  throw new AssetError(
    'unknown-format',
    'It is not a stroke file. Use QvPen Exporter JSON or a VRChat log, both in UTF-8, or an Open Brush .tilt.',
  );
}

import { AssetError } from '../../core/errors.ts';
import { badStroke, type Drawing, type Warn } from '../../data/trail/drawing.ts';
import { decodeQvPenJson, jsonFault } from './qvpen-json.ts';
import { LOG_MARKER } from './signature.ts';

interface LoggedExport {
  /** Each stroke's Base64, or null where its line is cut short. */
  strokes: (Buffer | null)[];
  /** Lines copied out of a log may have neither an opening nor a closing marker. */
  state: 'bare' | 'open' | 'closed';
}

function findExports(log: Buffer): LoggedExport[] {
  const found: LoggedExport[] = [];
  for (let at = log.indexOf(LOG_MARKER), next: number; at >= 0; at = next) {
    next = log.indexOf(LOG_MARKER, at + 1);
    const message = log.subarray(at + LOG_MARKER.length, next < 0 ? log.length : next);
    const [tag] = /^\[\w+\]/.exec(message.toString('latin1', 0, 16)) ?? [];
    const current = found.at(-1);
    if (tag === '[START_EXPORT]') found.push({ strokes: [], state: 'open' });
    if (tag === '[END_EXPORT]' && current) current.state = 'closed';
    if (tag !== '[START]') continue;
    const end = message.indexOf('[END]');
    const stroke = end < 0 ? null : message.subarray(tag.length, end);
    if (current && current.state !== 'closed') current.strokes.push(stroke);
    else found.push({ strokes: [stroke], state: 'bare' });
  }
  return found;
}

function decodeExport({ strokes }: LoggedExport): Drawing {
  const texts = strokes.map((base64, index) => {
    if (!base64?.length) throw badStroke(index, 'is cut short in the log');
    return Buffer.from(base64.toString('latin1'), 'base64');
  });
  const [open, comma, close] = [...'[,]'].map((character) => Buffer.from(character));
  const list = Buffer.concat([open, ...texts.flatMap((text) => [comma, text]).slice(1), close]);
  try {
    return { ...decodeQvPenJson(list), format: 'qvpen-log' };
  } catch (error) {
    const index = texts.findIndex((text) => jsonFault(text) !== null);
    if (index < 0) throw error;
    // The exporter writes numbers in the player's own locale.
    const hasCommas = /"width": *\d+,\d/.test(texts[index].toString('latin1'));
    throw badStroke(
      index,
      hasCommas ? 'has decimal commas in its numbers' : `is not JSON (${jsonFault(texts[index])})`,
    );
  }
}

/**
 * One export from a VRChat log. Each holds all that was drawn in the world at the time, so the default is the last
 * that has strokes and is whole. `chosen` counts from 1.
 */
export function decodeQvPenLog(data: Uint8Array, chosen?: number, warn?: Warn): Drawing {
  const found = findExports(Buffer.from(data.buffer, data.byteOffset, data.length));
  if (found.length < (chosen ?? 1)) {
    const remedy = found.length > 0 ? 'Set `export` no higher.' : 'Export the drawing in the world, then copy the log.';
    throw new AssetError('no-export', `The log holds ${found.length} QvPen exports. ${remedy}`);
  }
  const lastWhole = found.findLastIndex(({ state, strokes }) => state !== 'open' && strokes.length > 0);
  const number = chosen ?? (lastWhole + 1 || found.length);
  if (found[number - 1].state === 'open') {
    throw new AssetError(
      'truncated',
      `The log ends before export ${number} does. Copy the log again once VRChat has closed.`,
    );
  }
  if (found.length > 1 && chosen === undefined) {
    warn?.(
      'several-exports',
      `The log holds ${found.length} exports, and number ${number} was used. Set \`export\` for another.`,
    );
  }
  return decodeExport(found[number - 1]);
}

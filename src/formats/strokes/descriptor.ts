import type { Drawing } from '../../data/trail/drawing.ts';
import { isZip } from '../archive/signatures.ts';
import { type ReadableFormat, textOf } from '../format.ts';
import { isJson, isTilt, isVrchatLog, LOG_MARKER, SKETCH_FILE } from './signature.ts';

/** Its option picks among the exports of a log. */
export type DrawingFormat = ReadableFormat<Drawing, number | undefined>;

export const tilt: DrawingFormat = {
  name: 'Open Brush .tilt',
  kinds: ['trails'],
  extensions: ['.tilt'],
  matches: isTilt,
  admits: isZip,
  folder: { markers: [SKETCH_FILE] },
  read: async (input, context) => (await import('./tilt.ts')).readTilt(input, context),
};

export const qvPenJson: DrawingFormat = {
  name: 'QvPen Exporter JSON',
  kinds: ['trails'],
  extensions: ['.json'],
  listed: 'by-content',
  matches: (head) => isJson(head) && /"(exportedData|positions|strokes)"\s*:/.test(textOf(head)),
  admits: isJson,
  read: async ({ head }) => (await import('./qvpen-json.ts')).decodeQvPenJson(head),
};

export const vrchatLog: DrawingFormat = {
  name: 'VRChat log',
  kinds: ['trails'],
  extensions: ['.txt', '.log'],
  listed: 'by-content',
  matches: (head) => !isJson(head) && head.includes(LOG_MARKER),
  admits: isVrchatLog,
  read: async ({ head }, context, chosenExport) =>
    (await import('./qvpen-log.ts')).decodeQvPenLog(head, chosenExport, context.warn.bind(context)),
};

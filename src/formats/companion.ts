import { dirname, join } from 'node:path';
import type { ReadContext } from '../core/context.ts';

/** A file that the one at `path` names, such as its `.bin` or `.mtl`. Null if it is not there. */
export function readCompanion(names: string[], path: string, context: ReadContext): Buffer | null {
  const found = context.findNamed({ folder: dirname(path), names, isImage: false });
  return found ? context.read(found) : null;
}

/** The same for a file that must be there, so that reading it says what is missing. */
export const namedPath = (name: string, folder: string, context: ReadContext): string =>
  context.findNamed({ folder, names: [name], isImage: false }) ?? join(folder, name);

import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import type { SplatSource } from '../../splat/source.ts';
import { isPly } from '../ply/header.ts';
import { readPly } from './ply.ts';

const HEAD_BYTES = 4096;

interface SplatReader {
  /** `head` is the file's first bytes, and `size` its whole length. */
  matches(head: Buffer, size: number): boolean;
  read(path: string, context: ReadContext): Promise<SplatSource>;
}

/** The first match reads the file, so formats with no signature come last. */
const READERS: SplatReader[] = [{ matches: isPly, read: readPly }];

/** Opens a capture of any format, told from its content. */
export async function readSplats(path: string, context: ReadContext): Promise<SplatSource> {
  const file = context.open(path);
  if (file.size === 0) throw new AssetError('empty', 'The file is empty. Copy or export it again.');
  const head = Buffer.alloc(Math.min(file.size, HEAD_BYTES));
  file.readSync(head, 0);
  const reader = READERS.find(({ matches }) => matches(head, file.size));
  if (!reader) throw new AssetError('unknown-format', 'It is in no known splat format. Export a Gaussian splat PLY.');
  return reader.read(path, context);
}

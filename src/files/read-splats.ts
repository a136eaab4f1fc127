import type { ReadContext } from '../core/context.ts';
import type { SplatSource } from '../data/splat/source.ts';
import { chooseFolderFormat, chooseFormat, readHead } from './choose-format.ts';
import { SPLAT_FORMATS } from './formats/splats.ts';

/** Opens a capture of any format, told from its content. */
export async function readSplats(path: string, context: ReadContext): Promise<SplatSource> {
  if (context.typeOf(path) === 'folder') {
    return chooseFolderFormat(SPLAT_FORMATS, path, context).read({ path, head: Buffer.alloc(0) }, context);
  }
  const input = { path, head: readHead(path, context) };
  return chooseFormat(SPLAT_FORMATS, input, 'a Gaussian splat capture').read(input, context);
}

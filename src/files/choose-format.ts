import { extname, join } from 'node:path';
import type { ReadContext } from '../core/context.ts';
import { AssetError } from '../core/errors.ts';
import { refusePlaceholder } from '../core/placeholder.ts';
import { type ByteSource, bytesAt } from '../formats/archive/archive.ts';
import { type Format, HEAD_BYTES, type Input } from '../formats/format.ts';
import { HIERARCHY_EXTENSIONS } from '../formats/unity-yaml/descriptor.ts';

export const extensionOf = (path: string): string => extname(path).toLowerCase();

/** What tells a world from avatars may lie anywhere in a scene or a prefab. */
const HIERARCHY_HEAD_BYTES = 2 ** 26;

export const headOf = (file: ByteSource, path: string): Buffer =>
  bytesAt(file, 0, HIERARCHY_EXTENSIONS.includes(extensionOf(path)) ? HIERARCHY_HEAD_BYTES : HEAD_BYTES);

export const readHead = (path: string, context: ReadContext): Buffer => headOf(context.open(path), path);

export const namesOf = (formats: Format[]): string => [...new Set(formats.map(({ name }) => name))].join(', ');

/** The format, among those of one kind, that a file's content shows. `what` names the kind, as in "a model". */
export function chooseFormat<Chosen extends Format>(formats: Chosen[], { path, head }: Input, what: string): Chosen {
  refusePlaceholder(head);
  const format =
    formats.find(({ matches }) => matches(head, extensionOf(path))) ?? formats.find(({ admits }) => admits?.(head));
  if (format) return format;
  throw new AssetError(
    'unknown-format',
    `It is not ${what} that vrkiln reads (${namesOf(formats)}). Export it as one of those.`,
  );
}

/** The format that a folder has, or else the first that may be a folder, which will say what it lacks. */
export function chooseFolderFormat<Chosen extends Format>(
  formats: Chosen[],
  path: string,
  context: ReadContext,
): Chosen {
  const possible = formats.filter(({ folder }) => folder);
  const isMarked = ({ folder }: Format): unknown => folder?.markers.some((name) => context.typeOf(join(path, name)));
  return possible.find(isMarked) ?? possible[0];
}

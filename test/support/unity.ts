import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { extract } from 'tar-stream';
import * as assert from 'uvu/assert';
import { filesIn } from './library.ts';

/** The GUID of each file below `folder` that has a `.meta`. It fails if two files hold one. */
export function guidsIn(folder) {
  const metas = filesIn(folder).filter((name) => name.endsWith('.meta') && !name.includes('.vrkiln/'));
  const guids = metas.map((name) => [
    name.slice(0, -5),
    /guid: (\w+)/.exec(readFileSync(join(folder, name), 'utf8'))[1],
  ]);
  assert.is(new Set(guids.map(([, guid]) => guid)).size, guids.length, 'a GUID is held by two files');
  return Object.fromEntries(guids);
}

/** The files of a gzipped tar, by name. */
export async function unpack(bytes) {
  const tar = extract();
  tar.end(gunzipSync(bytes));
  const files = {};
  for await (const entry of tar) {
    const pieces = [];
    for await (const piece of entry) pieces.push(piece);
    if (entry.header.type === 'file') files[entry.header.name.replace(/^\.\//, '')] = Buffer.concat(pieces);
  }
  return files;
}

/** The GUID of each path in a `.unitypackage`. */
export async function packedGuids(bytes) {
  const paths = Object.entries(await unpack(bytes)).filter(([name]) => name.endsWith('/pathname'));
  return Object.fromEntries(paths.map(([name, path]) => [path.toString(), name.split('/')[0]]));
}

/** Changes a file as a person would, and fails if there was nothing to change. */
export function edit(box, name, from, to) {
  const text = box.text(name);
  assert.is.not(text.replace(from, to), text, `${name} has no ${from}`);
  box.write(name, text.replace(from, to));
}

/** A QvPen drawing with a stroke of each colour, each in a place of its own. */
export const drawing = (...colors) =>
  JSON.stringify(
    colors.map((color) => {
      const x = Number.parseInt(color, 16) % 97;
      return { color: { type: 'const', value: [color] }, positions: [x, 1, 0, x, 2, 0] };
    }),
  );

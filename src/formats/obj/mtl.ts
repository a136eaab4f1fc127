import { posix } from 'node:path';
import { cached } from '../../core/cached.ts';
import { clamp } from '../../core/numbers.ts';
import { withForwardSlashes } from '../../core/paths.ts';
import { linearColor } from '../../data/model/color.ts';
import type { ImageSource, Material, TextureUse } from '../../data/model/model.ts';

/** An option before a map's file name: a flag with up to three numbers, or with one word. */
const MAP_OPTION =
  /^-(?:(mm|o|s|t|bm|boost|texres)((?:\s+[-+]?[\d.]+(?:e[-+]?\d+)?(?=\s)){1,3})|(blendu|blendv|cc|clamp|imfchan|type|colorspace)\s+(\S+))\s+/i;

/** A statement's keyword, in lower case, and the rest of its line. */
export function splitStatement(line: string): [keyword: string, rest: string] {
  const text = line.trim();
  const [keyword] = text.split(/\s/, 1);
  return [keyword.toLowerCase(), text.slice(keyword.length).trim()];
}

/** The numbers before the first word that is not one. */
function numbersIn(text = ''): number[] {
  const numbers = text.trim().split(/\s+/, 3).map(Number.parseFloat);
  const end = numbers.findIndex((value) => !Number.isFinite(value));
  return end < 0 ? numbers : numbers.slice(0, end);
}

type ImageNamed = (name: string) => ImageSource;

function readMap(statement: string, imageNamed: ImageNamed): TextureUse {
  const options = new Map<string, string>();
  let rest = statement;
  for (let option = MAP_OPTION.exec(rest); option; option = MAP_OPTION.exec(rest)) {
    options.set((option[1] ?? option[3]).toLowerCase(), option[2] ?? option[4]);
    rest = rest.slice(option[0].length);
  }
  const name = rest.replace(/^"(.*)"$/, '$1');
  const [scaleU = 1, scaleV = 1] = numbersIn(options.get('s'));
  const [offsetU = 0, offsetV = 0] = numbersIn(options.get('o'));
  const wrap = options.get('clamp') === 'on' ? 'clamp' : 'repeat';
  return {
    image: imageNamed(name),
    uvSet: 0,
    uvTransform: options.has('s') || options.has('o') ? [scaleU, 0, 0, scaleV, offsetU, offsetV] : undefined,
    wrap: [wrap, wrap],
  };
}

function toMaterial(name: string, fields: Map<string, string>, imageNamed: ImageNamed): Material {
  const [red = 0.8, green = red, blue = red] = numbersIn(fields.get('kd'));
  // Some exporters write `Tr 1` for opaque, so only a value in between counts.
  const [transparency = 0] = numbersIn(fields.get('tr'));
  const [dissolve = transparency < 1 ? 1 - transparency : 1] = numbersIn(fields.get('d'));
  const opacity = clamp(dissolve, 0, 1);
  const color = linearColor([red, green, blue], opacity);
  const plain: Material = { name, color, alphaMode: opacity < 1 ? 'blend' : 'unstated' };
  const map = fields.get('map_kd');
  // Exporters leave Kd at grey or black beside a texture, so it is no tint.
  return map ? { ...plain, color: [1, 1, 1, opacity], flatColor: color, texture: readMap(map, imageNamed) } : plain;
}

/** `path` is the library's, as the model names it. */
export function decodeMtl(bytes: Uint8Array, path: string): Material[] {
  const definitions = new Map<string, Map<string, string>>();
  let fields: Map<string, string> | undefined;
  for (const line of new TextDecoder().decode(bytes).split(/[\r\n]+/)) {
    const [keyword, rest] = splitStatement(line);
    if (keyword === 'newmtl') fields = cached(definitions, rest, () => new Map());
    else fields?.set(keyword, rest);
  }
  const images = new Map<string, ImageSource>();
  const folder = posix.dirname(withForwardSlashes(path));
  // A map's path starts at its library, or for some exporters at the model.
  const imageNamed: ImageNamed = (name) =>
    cached(images, name, () => ({ names: folder === '.' ? [name] : [`${folder}/${name}`, name] }));
  return [...definitions].map(([name, definition]) => toMaterial(name, definition, imageNamed));
}

import { createHash } from 'node:crypto';
import type { Color } from '../../../data/model/color.ts';
import { encodeMaterial } from '../../../unity/write/material.ts';
import { type Link, link } from './scene-writer.ts';

export interface MaterialOptions {
  /** The GUID of an image. */
  texture?: string;
  tiling?: [u: number, v: number];
  /** One of Unity's own, by fileID; Standard by default. */
  shader?: number;
  floats?: Record<string, number>;
}

export const UNLIT_COLOR = 10755;
export const UNLIT_TEXTURE = 10752;
const STANDARD = 46;

/** Collects a Unity project's files, each with its `.meta`. */
export class ProjectWriter {
  /** By path, with forward slashes. */
  readonly files: Record<string, string | Uint8Array> = {};

  /** Adds a file below `Assets` and returns its GUID. `importer` is the rest of its `.meta`. */
  add(path: string, content: string | Uint8Array, importer = ''): string {
    const guid = createHash('sha256').update(path).digest('hex').slice(0, 32);
    this.files[`Assets/${path}`] = content;
    this.files[`Assets/${path}.meta`] = `fileFormatVersion: 2\nguid: ${guid}\n${importer}`;
    return guid;
  }

  /** `color` is sRGB. */
  material(
    name: string,
    color: Color,
    { texture, tiling = [1, 1], shader = STANDARD, floats = {} }: MaterialOptions = {},
  ): Link {
    const text = encodeMaterial({
      name,
      shader: { fileID: shader, guid: '0000000000000000f000000000000000', type: 0 },
      keywords: [],
      renderQueue: -1,
      textures: { _MainTex: texture ? { fileID: 2800000, guid: texture, type: 3 } : null },
      floats: { _Mode: 0, _DstBlend: 0, ...floats },
      colors: { _Color: color },
    }).replace('m_Scale: {x: 1, y: 1}', `m_Scale: {x: ${tiling[0]}, y: ${tiling[1]}}`);
    return link(this.add(`Materials/${name}.mat`, text), 2100000);
  }
}

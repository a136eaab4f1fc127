import { AssetError } from '../../core/errors.ts';
import type { JsonFields } from '../json-fields.ts';

/** Of the palette's image. */
export const ENTRIES_A_ROW = 64;

const BYTES = Array.from({ length: 256 }, (_, byte) => byte);

/** What a SOG's `meta.json` says, whatever its version. A table gives the value of each byte. */
export interface SogMeta {
  version: number;
  count: number;
  antialiased: boolean;
  /** The range of sign(p) ln(1 + |p|) over the positions p. */
  positions: { files: string[]; least: number[]; greatest: number[] };
  rotations: string;
  scales: { file: string; tables: number[][] };
  /** Its fourth table is the opacity's. */
  colors: { file: string; tables: number[][] };
  harmonics: { palette: string; labels: string; table: number[] } | null;
}

const fileOf = (section: JsonFields, index = 0): string => section.child('files').fileName(String(index));

const evenTable = (least: number, greatest: number): number[] =>
  BYTES.map((byte) => least + ((greatest - least) * byte) / 255);

/** Some writers leave a codebook short, or write null for an entry that is not finite. */
function codebookOf(section: JsonFields, gap: number): number[] {
  const entries = section.child('codebook');
  if (section.children('codebook').length === 0) throw section.wrong('codebook', 'a list of numbers');
  return BYTES.map(String).map((byte) => (entries.has(byte) ? entries.number(byte) : gap));
}

/** Version 1 has a range for each channel, and later versions one codebook for all three. */
function tablesOf(section: JsonFields, version: number, channels: number, gap: number): number[][] {
  if (version > 1) return Array(3).fill(codebookOf(section, gap));
  const greatest = section.numbers('maxs', channels);
  return section.numbers('mins', channels).map((least, channel) => evenTable(least, greatest[channel]));
}

/** Version 3 stores a square root, and has room above 1. */
function opacityTable(version: number): number[] {
  const opacities = BYTES.map((byte) => (version > 2 ? Math.min(byte / 204, 1) ** 2 : byte / 255));
  return opacities.map((opacity) => Math.max(-40, Math.min(Math.log(opacity / (1 - opacity)), 40)));
}

export function parseSogMeta(json: JsonFields): SogMeta {
  const version = json.has('version') ? json.number('version') : 1;
  if (![1, 2, 3].includes(version)) {
    throw new AssetError('unsupported-version', `Its SOG version is ${version}. Export it as version 2 or 3.`);
  }
  const [means, scales, quats, sh0, shN] = ['means', 'scales', 'quats', 'sh0', 'shN'].map((key) => json.child(key));
  const harmonicsTable = (): number[] =>
    version > 1 ? codebookOf(shN, 0) : evenTable(shN.number('mins'), shN.number('maxs'));
  return {
    version,
    count: version > 1 ? json.count('count') : means.child('shape').count('0'),
    antialiased: json.is('antialias', true) || json.is('model', 'antialiased'),
    positions: {
      files: [fileOf(means), fileOf(means, 1)],
      least: means.numbers('mins', 3),
      greatest: means.numbers('maxs', 3),
    },
    rotations: fileOf(quats),
    scales: { file: fileOf(scales), tables: tablesOf(scales, version, 3, -Infinity) },
    colors: { file: fileOf(sh0), tables: [...tablesOf(sh0, version, 4, 0), opacityTable(version)].slice(0, 4) },
    harmonics: json.has('shN') ? { palette: fileOf(shN), labels: fileOf(shN, 1), table: harmonicsTable() } : null,
  };
}

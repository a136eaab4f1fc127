import type { Briefing, Placement, Wish } from '../exhibit.ts';
import { plain } from './numbers.ts';
import type { ExactCamera } from './screen.ts';

/** For sh and zsh, or on Windows for both cmd and PowerShell, which reads a bare 1,2,3 as a list. */
function quoted(word: string, isWindows: boolean): string {
  if (!isWindows)
    return /^[\p{L}\p{N}_.,/:+@-][\p{L}\p{N}_.,/:+@=-]*$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  if (/^[\p{L}\p{N}_./\\:=-]+$/u.test(word)) return word;
  return /[$`"]/.test(word) ? `'${word.replaceAll("'", "''")}'` : `"${word}"`;
}

const listed = (value: number | number[]): string => [value].flat().map(plain).join(',');

function placementSettings({ scale, rotate, translate, crop = {} }: Placement): [string, number | number[]][] {
  const changes = {
    scale: scale !== 1 && scale,
    rotate: rotate.some(Boolean) && rotate,
    translate: translate.some(Boolean) && translate,
  };
  const crops = Object.entries(crop).map(([name, value]) => [`crop.${name}`, value]);
  return [...Object.entries(changes), ...crops].filter(([, value]) => value) as [string, number | number[]][];
}

/** The command that draws what the canvas shows. */
export function commandText(
  { command, looks, isWindows }: Briefing,
  { look, placement }: Wish,
  { near, ...camera }: ExactCamera,
): string {
  const settings = [...(placement ? placementSettings(placement) : []), ...(near ? [['near', near] as const] : [])];
  return [
    'vrkiln',
    ...command,
    ...looks[look].args,
    ...settings.flatMap(([name, value]) => ['--set', `${name}=${listed(value)}`]),
    ...Object.entries(camera).flatMap(([name, value]) => [`--${name}`, listed(value)]),
  ]
    .map((word) => quoted(word, isWindows))
    .join(' ');
}

/** What follows a key's colon. `indent` is the key's. */
function yamlOf(value: unknown, indent: string): string {
  if (Array.isArray(value)) return ` [${value.map((item) => yamlOf(item, indent).trim()).join(', ')}]`;
  if (typeof value !== 'object' || value === null)
    return ` ${typeof value === 'number' ? plain(value) : JSON.stringify(value)}`;
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return members.map(([key, member]) => `\n${indent}  ${key}:${yamlOf(member, `${indent}  `)}`).join('');
}

/** It names every part of the placement, since the job's own value would otherwise show through. */
export function overrideText({ path, options }: NonNullable<Briefing['capture']>, placement: Placement): string {
  return `overrides:\n  ${JSON.stringify(path)}:${yamlOf({ ...options, ...placement }, '  ')}\n`;
}

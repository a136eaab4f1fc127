import { join, posix } from 'node:path';
import { stringify } from 'yaml';
import { cached } from '../core/cached.ts';
import type { KindName } from '../core/descriptors.ts';
import { portablePath } from '../core/paths.ts';
import { catalog, KIND_NAMES, kinds } from '../engine/catalog.ts';
import { DiskIndex } from '../engine/store/disk-index.ts';
import { extensionOf } from '../files/choose-format.ts';
import { type Surveyed, surveyFolder } from '../files/survey-folder.ts';

const MOST_NAMED = 10;

interface Found extends Surveyed {
  /** Lower case; empty for a folder. */
  extension: string;
}

export interface Starter {
  text: string;
  inputs: number;
  /** A line for each reason why files were left out. */
  passedOver: string[];
}

function survey(folder: string): Found[] {
  const index = new DiskIndex({ base: folder, out: join(folder, 'out') });
  return surveyFolder(folder, index).map((file) => ({
    ...file,
    path: portablePath(folder, file.path) || '.',
    extension: file.kind && index.typeOf(file.path) === 'folder' ? '' : extensionOf(file.path),
  }));
}

function passedOverIn(found: Found[]): string[] {
  const groups = new Map<string, string[]>();
  for (const { path, passedOver } of found) if (passedOver) cached(groups, passedOver, () => []).push(path);
  return [...groups].map(([reason, paths]) => {
    const more = paths.length > MOST_NAMED ? ` and ${paths.length - MOST_NAMED} more` : '';
    return `Passed over ${paths.slice(0, MOST_NAMED).join(', ')}${more} (${reason}).`;
  });
}

const topFolderOf = ({ path }: Found): string => (path.includes('/') ? path.split('/')[0] : '.');

/** A glob for each top folder, so that new files are picked up, and a path where a glob would catch others. */
function patternsFor(kind: KindName, found: Found[]): string[] {
  const place = (file: Found): string => `${topFolderOf(file)}/${file.extension}`;
  const mixed = new Set(found.filter((file) => file.kind !== kind && !file.passedOver).map(place));
  const paths: string[] = [];
  const extensionsByFolder = new Map<string, Set<string>>();
  for (const file of found.filter((candidate) => candidate.kind === kind)) {
    const folder = topFolderOf(file);
    if (!file.extension || mixed.has(place(file))) paths.push(file.path);
    else extensionsByFolder.set(folder, (extensionsByFolder.get(folder) ?? new Set()).add(file.extension.slice(1)));
  }
  const globs = [...extensionsByFolder].map(([folder, extensions]) => {
    const ending = extensions.size > 1 ? `{${[...extensions].sort()}}` : [...extensions][0];
    return posix.join(folder, folder === '.' ? '' : '**', `*.${ending}`);
  });
  const excluded = found
    .filter((file) => file.passedOver && extensionsByFolder.get(topFolderOf(file))?.has(file.extension.slice(1)))
    .map(({ path }) => `!${path}`);
  return [...[...globs, ...paths].map((pattern) => (pattern.startsWith('!') ? `./${pattern}` : pattern)), ...excluded];
}

function jobText(kind: KindName, patterns: string[]): string {
  const { outputs, example } = kinds[kind].starter;
  const others = Object.keys(catalog[kind].outputs).filter((output) => !outputs.includes(output));
  const quote = (pattern: string): string =>
    stringify(pattern, { defaultStringType: 'QUOTE_DOUBLE', lineWidth: 0 }).trim();
  const lines = [
    `${kind}:`,
    `  ${kind}:`,
    ...(patterns.length > 0 ? patterns : [example]).map((pattern) => `    - ${quote(pattern)}`),
    `  outputs: [${outputs.join(', ')}] # also: ${others.join(', ')}`,
  ];
  return lines.map((line) => `  ${patterns.length > 0 ? '' : '# '}${line}`).join('\n');
}

/** A commented manifest for what is in `folder`. */
export function starterManifest(folder: string, schemaPath: string): Starter {
  const found = survey(folder);
  const text = `# yaml-language-server: $schema=${schemaPath}
# Build it with "vrkiln run vrkiln.yaml". Paths are relative to this file.

out: out

# Options for every job, by output.
defaults:
  png: { width: 960, height: 720 }

# A job's name is its folder under out. Its inputs are paths or globs; "!" excludes.
# To give some inputs their own settings, add to a job:
#   overrides:
#     captures/garden.ply: { rotate: [0, 90, 0], outputs: { png: { yaw: 20 } } }
jobs:
${KIND_NAMES.map((kind) => jobText(kind, patternsFor(kind, found))).join('\n\n')}
`;
  return { text, inputs: found.filter(({ kind }) => kind).length, passedOver: passedOverIn(found) };
}

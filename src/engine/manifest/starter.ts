import { extname, join, posix } from 'node:path';
import { stringify } from 'yaml';
import type { KindName } from '../../core/descriptors.ts';
import { portablePath } from '../../core/paths.ts';
import { detectKind, EXTENSIONS, kindOfContent } from '../../files/detect.ts';
import { kindOfFolder } from '../../files/folders.ts';
import { catalog, KIND_NAMES } from '../catalog.ts';
import { DiskIndex, type Entry } from '../store/disk-index.ts';

/** A project's caches, its packages, and a tool's own folders hold nothing of the user's. */
const SKIPPED_FOLDERS = /^(node_modules|Library|Temp|Logs|Packages|ProjectSettings|obj)$/;
/** These extensions are also those of other files, so only the content can tell. */
const SHARED_EXTENSIONS = ['.json', '.txt', '.log'];
/** Mostly props, meshes and sky textures of a Unity project, not what people render one by one. */
const LEFT_OUT = ['.asset', '.prefab', '.exr'];

const STARTER_JOBS: Record<KindName, { outputs: string[]; example: string }> = {
  splats: { outputs: ['slapsplat', 'png'], example: 'captures/**/*.{ply,spz}' },
  models: { outputs: ['png'], example: 'avatars/**/*.{fbx,vrm,glb}' },
  worlds: { outputs: ['png'], example: 'MyWorld/Assets/Scenes/*.unity' },
  trails: { outputs: ['trail', 'png'], example: 'strokes/*.{json,tilt}' },
};

interface Found {
  path: string;
  /** Lower case; empty for a folder. */
  extension: string;
  kind: KindName | undefined;
}

function survey(folder: string): Found[] {
  const index = new DiskIndex({ base: folder, out: join(folder, 'out') });
  const kindOf = ({ path }: Entry): KindName | undefined => {
    const kind = kindOfFolder(index.list(path).map(({ name }) => name));
    // A Unity project is searched for its scenes and models instead.
    return kind === 'worlds' ? undefined : kind;
  };
  const known = Object.values(EXTENSIONS)
    .flat()
    .filter((extension) => !LEFT_OUT.includes(extension));
  const found: Found[] = [];
  for (const entry of index.walk(folder, Infinity, (inner) => !SKIPPED_FOLDERS.test(inner.name) && !kindOf(inner))) {
    const extension = entry.isFolder ? '' : extname(entry.name).toLowerCase();
    if (!entry.isFolder && !known.includes(extension)) continue;
    const detect = SHARED_EXTENSIONS.includes(extension) ? kindOfContent : detectKind;
    found.push({
      path: portablePath(folder, entry.path),
      extension,
      kind: entry.isFolder ? kindOf(entry) : detect(entry.path),
    });
  }
  return found;
}

const topFolderOf = ({ path }: Found): string => (path.includes('/') ? path.split('/')[0] : '.');

/** A glob for each top folder, so that new files are picked up, and a path where a glob would catch others. */
function patternsFor(kind: KindName, found: Found[]): string[] {
  const place = (file: Found): string => `${topFolderOf(file)}/${file.extension}`;
  const mixed = new Set(found.filter((file) => file.kind !== kind).map(place));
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
  return [...globs, ...paths].map((pattern) => (pattern.startsWith('!') ? `./${pattern}` : pattern));
}

function jobText(kind: KindName, patterns: string[]): string {
  const { outputs, example } = STARTER_JOBS[kind];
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

/** A commented manifest for what is in `folder`, and how many inputs it found. */
export function starterManifest(folder: string, schemaPath: string): { text: string; inputs: number } {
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
  return { text, inputs: found.filter(({ kind }) => kind).length };
}

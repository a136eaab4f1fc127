import { basename, dirname, relative, sep } from 'node:path';
import type { ReadContext } from '../core/context.ts';
import type { KindName } from '../core/descriptors.ts';
import { AssetError } from '../core/errors.ts';
import { fold } from '../core/paths.ts';
import { bytesAt } from '../formats/archive/archive.ts';
import { isZip } from '../formats/archive/signatures.ts';
import { HIERARCHY_EXTENSIONS, unityPackage } from '../formats/unity-yaml/descriptor.ts';
import { extensionOf, namesOf, readHead } from './choose-format.ts';
import { FORMATS, MODEL_EXTENSIONS } from './formats/index.ts';
import { type FoundInput, formatOfName, inputsAmong, isInAny } from './inputs-among.ts';

const ANY_DEPTH = 64;

export const ZIP_EXTENSION = '.zip';

/** What cannot be opened is listed all the same, so that it fails alone and says why. */
function unlessDamaged<Value>(read: () => Value, fallback: Value): Value {
  try {
    return read();
  } catch (error) {
    if (error instanceof AssetError) return fallback;
    throw error;
  }
}

/** The inputs among a zip's files. A Unity project is one input, as a package is. */
export function inputsOfZip(zip: string, files: string[], headOf: (path: string) => Buffer): FoundInput[] {
  const projects = new Set<string>();
  for (const path of files.filter((file) => HIERARCHY_EXTENSIONS.includes(extensionOf(file)))) {
    let assets = dirname(path);
    const steps = relative(zip, assets).split(sep);
    if (!steps.includes('Assets')) continue;
    for (let level = steps.length - 1; level > steps.indexOf('Assets'); level--) assets = dirname(assets);
    projects.add(assets);
  }
  const roots = new Set([...projects].map(dirname).filter((root) => root !== zip));
  const loose = files.filter((path) => !isInAny(projects, path) && !isInAny(roots, path));
  return [
    ...[...projects].map((path) => ({ path, format: unityPackage })),
    ...inputsAmong(loose, (path) => unlessDamaged(() => headOf(path), Buffer.alloc(0))),
  ];
}

function findInputs(zip: string, context: ReadContext): FoundInput[] {
  const files = context.findFiles(zip, { depth: ANY_DEPTH });
  return [
    ...inputsOfZip(zip, files, (path) => readHead(path, context)),
    ...files.filter((path) => extensionOf(path) === ZIP_EXTENSION).flatMap((inner) => findInputs(inner, context)),
  ];
}

/** Whether a package of these files has something to show. The prefabs that come with scripts are a tool's. */
export function holdsSubject(files: string[]): boolean {
  const holds = (extensions: string[]): boolean => files.some((file) => extensions.includes(extensionOf(file)));
  return holds(MODEL_EXTENSIONS) || (holds(HIERARCHY_EXTENSIONS) && !holds(['.cs']));
}

/** Shops add packages of materials, shaders and tools, and the FBX that the main package was made from. */
function withoutExtras(inputs: FoundInput[], context: ReadContext): FoundInput[] {
  const packaged = new Set<string>();
  const hasSubject = ({ path }: FoundInput): boolean => {
    const files = context.findFiles(path, { depth: ANY_DEPTH });
    for (const file of files) packaged.add(fold(basename(file)));
    return holdsSubject(files);
  };
  const packages = inputs.filter(({ format }) => format === unityPackage);
  const main = [
    ...packages.filter((input) => unlessDamaged(() => hasSubject(input), true)),
    ...inputs.filter(({ path, format }) => format !== unityPackage && !packaged.has(fold(basename(path)))),
  ];
  return main.length > 0 ? main : inputs;
}

/**
 * The paths of a zip's inputs of one kind, which its loader takes like any others. Null for a file that is itself
 * one input, as a `.sog` is.
 */
export function inputsInside(path: string, kind: KindName, context: ReadContext): string[] | null {
  const isOneInput = context.typeOf(path) !== 'file' || formatOfName(path)?.folder;
  if (isOneInput || !isZip(bytesAt(context.open(path), 0, 4))) return null;
  const inputs = findInputs(path, context).filter(({ format }) => format.kinds.includes(kind));
  if (inputs.some((input) => input.path === path)) return null;
  if (inputs.length > 0) return withoutExtras(inputs, context).map((input) => input.path);
  const formats = namesOf(FORMATS.filter(({ kinds }) => kinds.includes(kind)));
  throw new AssetError('unknown-format', `The zip holds no ${kind} (${formats}). List it under another kind of job.`);
}

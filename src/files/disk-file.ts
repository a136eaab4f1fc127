import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { type ByteSource, boundedSource } from '../formats/archive/archive.ts';
import { openUnityPackage } from '../formats/archive/unitypackage.ts';

/** A look into a file from outside any task, which records nothing. Undefined if that fails in any way. */
export function peekInto<Value>(path: string, look: (file: ByteSource) => Value): Value | undefined {
  let descriptor: number | undefined;
  try {
    const opened = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    descriptor = opened;
    return look(boundedSource(fstatSync(opened).size, (into, position) => readSync(opened, into, { position })));
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The paths of a package's assets, by GUID. */
export const listPackage = (path: string): Map<string, string> | undefined =>
  peekInto(path, (file) => openUnityPackage(file).guids);

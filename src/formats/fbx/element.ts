import { AssetError } from '../../core/errors.ts';

/** An integer is a bigint only where a number could not hold it. */
export type FbxValue = number | bigint | string;
export type NumberList = Float64Array | Float32Array | Int32Array;

const NO_DOUBLES = new Float64Array(0);
const NO_INTEGERS = new Int32Array(0);

/** A record of an FBX file, binary or ASCII. Nothing in it is decoded before it is asked for. */
export abstract class FbxElement {
  constructor(readonly name: string) {}

  /** One of its numbers and strings. */
  abstract value(position: number, encoding?: BufferEncoding): FbxValue | undefined;
  /** Its array, or in version 6100 its run of numbers. */
  abstract numbers(): NumberList;
  /** Its embedded file, which may be empty. */
  abstract bytes(): Uint8Array;
  /** Those with this name, or all, up to `limit` of them. */
  abstract children(name?: string, limit?: number): FbxElement[];

  child(name: string): FbxElement | undefined {
    return this.children(name, 1)[0];
  }

  textOf(childName: string): string {
    return String(this.child(childName)?.value(0) ?? '');
  }

  doublesOf(childName: string): Float64Array {
    const numbers = this.child(childName)?.numbers() ?? NO_DOUBLES;
    return numbers instanceof Float64Array ? numbers : new Float64Array(numbers);
  }

  integersOf(childName: string): Int32Array {
    const numbers = this.child(childName)?.numbers() ?? NO_INTEGERS;
    return numbers instanceof Int32Array ? numbers : new Int32Array(numbers);
  }
}

/** Older files have no `Objects` or `Connections`. */
export const OLDEST_VERSION = 6000;

export interface FbxFile {
  version: number;
  root: FbxElement;
}

export function damagedFbx(fault: string): AssetError {
  return new AssetError('bad-model', `The FBX is damaged: ${fault}. Export or download it again.`);
}

export function truncatedFbx(): AssetError {
  return new AssetError('truncated', 'The FBX ends too early. Copy or download it again.');
}

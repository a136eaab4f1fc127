import { AssetError } from '../../core/errors.ts';
import { type Copier, lastingCopy } from './scratch.ts';

/** An integer is a bigint only where a number could not hold it. */
export type FbxValue = number | bigint | string;
export type Values = (FbxValue | undefined)[];
export type NumberList = Float64Array | Float32Array | Int32Array;

/** Objects, or connections. Animation takes a dozen for each node in each clip. */
const MAX_LISTED = 5_000_000;
const NO_DOUBLES = new Float64Array(0);
const NO_INTEGERS = new Int32Array(0);

/** A record of an FBX file, binary or ASCII. Nothing in it is decoded before it is asked for. */
export abstract class FbxElement {
  abstract readonly name: string;

  /** One of its numbers and strings. */
  abstract value(position: number, encoding?: BufferEncoding): FbxValue | undefined;
  /** Three of them, from `first` on. */
  abstract values(first: number, encoding?: BufferEncoding): Values;
  /** Its array, or in version 6100 its run of numbers. `copy` places one that cannot be a view of the file. */
  abstract numbers(copy: Copier): NumberList;
  /** Its embedded file, which may be empty. */
  abstract bytes(): Uint8Array;
  /** Its first child, or the first after `previous`. With a name, only those that have it count. */
  abstract child(name?: string, previous?: FbxElement): FbxElement | undefined;

  children(name?: string): FbxElement[] {
    const children: FbxElement[] = [];
    for (let child = this.child(name); child; child = this.child(name, child)) {
      if (children.push(child) > MAX_LISTED) {
        throw new AssetError(
          'too-large',
          'The FBX has over 5 million objects or connections. Export it without its animation.',
        );
      }
    }
    return children;
  }

  textOf(childName: string): string {
    return String(this.child(childName)?.value(0) ?? '');
  }

  doublesOf(childName: string, copy = lastingCopy): Float64Array {
    const numbers = this.child(childName)?.numbers(copy) ?? NO_DOUBLES;
    return numbers instanceof Float64Array ? numbers : new Float64Array(numbers);
  }

  integersOf(childName: string, copy = lastingCopy): Int32Array {
    const numbers = this.child(childName)?.numbers(copy) ?? NO_INTEGERS;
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

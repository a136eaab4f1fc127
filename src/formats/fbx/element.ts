import { AssetError } from '../../core/errors.ts';

/** An integer is a bigint only where a number could not hold it. */
export type FbxValue = number | bigint | string;
export type NumberList = Float64Array | Float32Array | Int32Array;

/** A record of an FBX file, binary or ASCII. Nothing in it is decoded before it is asked for. */
export abstract class FbxElement {
  #children: FbxElement[] | undefined;

  constructor(readonly name: string) {}

  /** Its numbers and strings. */
  abstract values(encoding?: BufferEncoding): FbxValue[];
  /** Its array, or in version 6100 its run of numbers. */
  abstract numbers(): NumberList;
  /** Its embedded file, which may be empty. */
  abstract bytes(): Uint8Array;
  protected abstract readChildren(): FbxElement[];

  get children(): FbxElement[] {
    this.#children ??= this.readChildren();
    return this.#children;
  }

  child(name: string): FbxElement | undefined {
    return this.children.find((child) => child.name === name);
  }

  all(name: string): FbxElement[] {
    return this.children.filter((child) => child.name === name);
  }

  textOf(childName: string): string {
    return String(this.child(childName)?.values()[0] ?? '');
  }

  doublesOf(childName: string): Float64Array {
    const numbers = this.child(childName)?.numbers() ?? [];
    return numbers instanceof Float64Array ? numbers : new Float64Array(numbers);
  }

  integersOf(childName: string): Int32Array {
    const numbers = this.child(childName)?.numbers() ?? [];
    return numbers instanceof Int32Array ? numbers : new Int32Array(numbers);
  }
}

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

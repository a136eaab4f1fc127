import { readFileSync } from 'node:fs';
import { distFile } from '../core/dist.ts';
import { AssetError } from '../core/errors.ts';

const PAGE_BYTES = 65536;
const ALIGNMENT = 16;
/** Covers the padding between a caller's arrays, and SIMD loads that run past the last one. */
const SLACK_BYTES = PAGE_BYTES;
/** How far past the last array a kernel may write. */
const OVERRUN_BYTES = 4 * ALIGNMENT;
const MAX_BYTES = 2 ** 32 - 2 ** 24;
/** WASM memory never shrinks, so a larger instance is left to the collector instead of reused. */
const REUSE_BYTES = 512 * 2 ** 20;

interface ArrayType<View> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): View;
  readonly BYTES_PER_ELEMENT: number;
}

interface Instance<Kernels> {
  kernels: Kernels;
  memory: WebAssembly.Memory;
  /** The end of the module's static data. */
  base: number;
  /** Memory from here on was never handed out, so it is still zero. */
  untouched: number;
}

/**
 * A WASM instance and a block of its memory. The memory grows only before the arena is handed out,
 * so its arrays stay valid until it is disposed of. Kernels take an array's `byteOffset` as a pointer.
 */
export class Arena<Kernels> implements Disposable {
  readonly kernels: Kernels;
  #next: number;
  #open = true;

  constructor(
    private readonly instance: Instance<Kernels>,
    private end: number,
    private readonly idle: Instance<Kernels>[],
  ) {
    this.kernels = instance.kernels;
    this.#next = instance.base;
  }

  /** A 16-byte-aligned array that may hold an earlier user's bytes. */
  allocate<View>(type: ArrayType<View>, length: number): View {
    const start = this.#next;
    const end = start + Math.ceil((length * type.BYTES_PER_ELEMENT) / ALIGNMENT) * ALIGNMENT;
    if (!(end <= this.end)) throw new Error('A kernel arena was opened too small.');
    this.#next = end;
    this.instance.untouched = Math.max(this.instance.untouched, end);
    return new type(this.instance.memory.buffer, start, length);
  }

  /** The same, zeroed. Fresh pages are not touched, so they cost nothing until they are used. */
  zeros<View>(type: ArrayType<View>, length: number): View {
    const start = this.#next;
    const dirtyEnd = this.instance.untouched + OVERRUN_BYTES;
    const view = this.allocate(type, length);
    new Uint8Array(this.instance.memory.buffer, start, Math.min(this.#next, dirtyEnd) - start).fill(0);
    return view;
  }

  /** `view` itself if it already lies in this arena, and otherwise a copy that does. */
  adopt<View extends ArrayBufferView & { length: number }>(view: View): View {
    if (view.buffer === this.instance.memory.buffer) return view;
    const bytes = this.allocate(Uint8Array, view.byteLength);
    bytes.set(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
    const type = view instanceof Uint8Array ? Uint8Array : view.constructor;
    return new (type as unknown as ArrayType<View>)(bytes.buffer, bytes.byteOffset, view.length);
  }

  /** Takes in the memory that a larger, earlier user left beyond its end, and tells how many bytes that is. */
  widen(): number {
    const gained = this.instance.memory.buffer.byteLength - OVERRUN_BYTES - this.end;
    this.end += gained;
    return gained;
  }

  /** Frees, when disposed of, all that is allocated from now on. */
  scope(): Disposable {
    const mark = this.#next;
    return {
      [Symbol.dispose]: () => {
        this.#next = mark;
      },
    };
  }

  [Symbol.dispose](): void {
    if (this.#open && this.instance.untouched <= REUSE_BYTES) this.idle.push(this.instance);
    this.#open = false;
  }
}

/**
 * The module built from `assembly/<name>/index.ts`, compiled on first use.
 *
 *     const openMeshKernels = defineKernels<typeof import('#dist/kernels/mesh.js')>('mesh');
 *     using arena = openMeshKernels(bytesNeeded);
 *
 * A generous size is cheap, since pages that are never touched take no memory. Unsigned results come
 * back as signed numbers.
 */
export function defineKernels<Kernels>(name: string): (bytes: number) => Arena<Kernels> {
  let module: WebAssembly.Module | undefined;
  const idle: Instance<Kernels>[] = [];

  function instantiate(): Instance<Kernels> {
    module ??= new WebAssembly.Module(readFileSync(distFile(`kernels/${name}.wasm`)));
    const { exports } = new WebAssembly.Instance(module);
    const memory = exports.memory as WebAssembly.Memory;
    const base = memory.buffer.byteLength;
    return { kernels: exports as Kernels, memory, base, untouched: base };
  }

  return (bytes) => {
    if (!(bytes <= MAX_BYTES)) {
      throw new AssetError('too-large', 'It needs more than the 4 GB that one worker can address. Split it.');
    }
    const instance = idle.pop() ?? instantiate();
    const end = instance.base + bytes + SLACK_BYTES;
    const missing = end + OVERRUN_BYTES - instance.memory.buffer.byteLength;
    if (missing > 0) instance.memory.grow(Math.ceil(missing / PAGE_BYTES));
    return new Arena(instance, end, idle);
  };
}

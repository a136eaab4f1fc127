// A descriptor is loaded at start-up, and says what the engine must know. Its body loads on first use.

import type * as z from 'zod/mini';
import type { OutputContext, ReadContext } from './context.ts';
import type { Options } from './options.ts';
import type { Stats } from './stats.ts';

/** A key of `src/kinds/index.ts`, which is also the key that names a job's inputs. */
export type KindName = string;

/** What is known of a task before its input is opened. */
export interface Workload {
  /** The input's path, in lower case. */
  name: string;
  bytes: number;
  /** The job's options. */
  options: Options;
  /** The options of each picture that is to be drawn. */
  pictures: Options[];
}

export interface KindDescriptor {
  /** Job options that `load` receives; a change rebuilds every output. */
  job: z.ZodMiniObject;
  /** Job options that only pictures see, merged into their own options. */
  staging?: z.ZodMiniObject;
  /** Options that this kind adds to every picture. */
  pictureOptions?: z.ZodMiniObject;
  /** Pictures show the first of these outputs that the job has, and are told of it as their option `ships`. */
  shipped?: string[];
  /** The job that `init` writes: its outputs, and a pattern to show where it finds no input. */
  starter: { outputs: string[]; example: string };
  /** Whether this work is done in pieces and off the heap, so that it needs no thread or tuning of its own. */
  streams?(workload: Workload): boolean;
  /** A cautious guess at the peak bytes. */
  memory(workload: Workload): number;
  body(): Promise<KindBody>;
  /** Absent for a kind that has no pictures. */
  scene?(): Promise<SceneBody>;
}

/** `src/kinds/<kind>/load.ts`. The source is loaded once, for all of an asset's outputs. */
export interface KindBody<Source = unknown, JobOptions = unknown> {
  /**
   * The names of the assets in a file that may hold several, such as the avatars of a package. The first keeps
   * the input's own file names. Share the work with `load` through `context.once`.
   */
  parts?(path: string, options: JobOptions, context: ReadContext): Promise<string[]>;
  load(path: string, options: JobOptions, context: ReadContext, part?: string): Promise<Source>;
  /** Runs after the outputs, so it can reuse what they measured. */
  describe(source: Source, context: ReadContext): Promise<Stats>;
}

/** `src/kinds/<kind>/scene.ts`: a source as something to draw. */
export interface SceneBody {
  buildScene(source: unknown, options: unknown, context: ReadContext): Promise<unknown>;
}

/** The output that a picture stands for. */
export interface Shipped {
  output: string;
  options: Options;
}

export interface OutputDescriptor {
  /** The kinds that give it; all of them by default. */
  kinds?: KindName[];
  options: z.ZodMiniObject;
  /** It shows the kind's scene, so it takes the kind's picture and staging options, and has the GPU. */
  isPicture?: boolean;
  /** It is made once for a job, from the `JobRow` of each asset, and its files' names start with `stem`. */
  wholeJob?: { stem: string };
  /** Whether it needs `context.gpuPort` with these options, although it is no picture. */
  wantsGpu?(options: Options): boolean;
  /** It gets `context.gpuPort` too, but needs it so seldom that the GPU process is not started ahead. */
  mayWantGpu?: boolean;
  /** What it wants of a pass over the input that outputs share, so that one pass can serve them all. */
  needs?(options: Options): string[];
  /** Peak bytes on top of the kind's. */
  memory?(workload: Workload, options: Options): number;
  body(): Promise<OutputBody>;
}

/** `src/outputs/<output>/build.ts`. It must not change the source. */
export interface OutputBody<Source = unknown, OutputOptions = unknown> {
  build(source: Source, options: OutputOptions, context: OutputContext, kind: KindDescriptor): Promise<void>;
}

export const MEGABYTE = 2 ** 20;

import type { Gpu } from './job.ts';

/**
 * All that the GPU process can be asked to do. A job's module exports `run(input, gpu)`, whose input holds JSON
 * values and typed arrays. It may be run again from the start, after a crash.
 */
export const JOBS = {
  pictures: () => import('./offscreen.ts'),
  fit: () => import('../fit/job.ts'),
};

export type JobName = keyof typeof JOBS;

type RunOf<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>['run'];

export type InputOf<Name extends JobName> = Parameters<RunOf<Name>>[0];
export type OutputOf<Name extends JobName> = Awaited<ReturnType<RunOf<Name>>>;
export type PieceOf<Name extends JobName> = Parameters<RunOf<Name>>[1] extends Gpu<infer Piece> ? Piece : never;

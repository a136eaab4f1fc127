import type { Diagnostic } from '../../core/errors.ts';
import type { Shot } from '../renderer.ts';
import type { Layers } from '../scene.ts';
import type { JobName } from './jobs.ts';

/** A task sends this, packed as a parcel, to the host, which passes the bytes on to the GPU process. */
export interface JobRequest {
  job: JobName;
  input: unknown;
}

/** The input of the job `pictures`, which sends a `Capture` for each shot. */
export interface RenderRequest {
  layers: Layers;
  shots: Shot[];
}

/** One shot's area: premultiplied sRGB RGBA, top row first, with rows padded to `bytesPerRow`. */
export interface Capture {
  pixels: Uint8Array;
  bytesPerRow: number;
}

/** When the GPU process worked on a request, in milliseconds since the epoch. */
export type Span = [start: number, end: number];

/** From the GPU process to the host, and on to the task: any pieces, then `done`, or a failure. */
export type JobReply =
  | { type: 'piece'; index: number; piece: unknown }
  | { type: 'done'; span: Span; output: unknown }
  | { type: 'failed'; error: Diagnostic };

/** `progress` goes no further than the host. */
export type JobMessage = JobReply | { type: 'progress' };

/** To the GPU process. That many bytes of parcel follow on its standard input. */
export interface ParcelNotice {
  bytes: number;
}

/** The GPU process says once whether it has a device, and `lost` just before it ends for want of one. */
export type ProcessMessage =
  | { type: 'ready'; adapter: string }
  | { type: 'unavailable'; error: Diagnostic }
  | { type: 'lost'; reason: string }
  | JobMessage;

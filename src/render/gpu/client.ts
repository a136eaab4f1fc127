import { on } from 'node:events';
import type { MessagePort } from 'node:worker_threads';
import { AssetError } from '../../core/errors.ts';
import { packParcel } from '../parcel.ts';
import type { Capture, RenderReply, RenderRequest, Span } from './protocol.ts';

const lastRenders = new WeakMap<MessagePort, Promise<unknown>>();

async function exchange(port: MessagePort, request: RenderRequest, receive: Receiver): Promise<Span> {
  const parcel = packParcel(request);
  port.postMessage(parcel, [parcel.buffer]);
  for await (const [reply] of on(port, 'message') as AsyncIterable<[RenderReply]>) {
    if (reply.type === 'failed') throw new AssetError(reply.error.code, reply.error.message);
    if (reply.type === 'done') return reply.span;
    receive(reply.capture, reply.shot);
  }
  throw new Error('The line to the GPU process closed.');
}

/** After a restart of the GPU process it is given the same shots again. */
type Receiver = (capture: Capture, shot: number) => void;

/** Draws a request in the GPU process. Renders on one port take turns. */
export function requestRender(port: MessagePort, request: RenderRequest, receive: Receiver): Promise<Span> {
  const start = (): Promise<Span> => exchange(port, request, receive);
  const render = (lastRenders.get(port) ?? Promise.resolve()).then(start, start);
  lastRenders.set(port, render);
  return render;
}

import { on } from 'node:events';
import type { MessagePort } from 'node:worker_threads';
import type { OutputContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { packParcel } from '../parcel.ts';
import type { InputOf, JobName, OutputOf, PieceOf } from './jobs.ts';
import type { JobReply, JobRequest, RenderRequest, Span } from './protocol.ts';

/** What an output needs to reach the GPU process. Its descriptor must say that it wants the GPU. */
export type GpuLine = Pick<OutputContext, 'gpuPort' | 'gpuSpan' | 'stage'>;

/** After a restart of the GPU process it is given the same pieces again. */
type Receiver<Name extends JobName> = (piece: PieceOf<Name>, index: number) => void;

const lastJobs = new WeakMap<MessagePort, Promise<unknown>>();

/** Jobs on one port take turns. */
function requestJob<Name extends JobName>(
  port: MessagePort,
  job: Name,
  input: InputOf<Name>,
  receive?: Receiver<Name>,
): Promise<{ output: OutputOf<Name>; span: Span }> {
  async function exchange(): Promise<{ output: OutputOf<Name>; span: Span }> {
    const parcel = packParcel({ job, input } satisfies JobRequest);
    port.postMessage(parcel, [parcel.buffer]);
    for await (const [reply] of on(port, 'message') as AsyncIterable<[JobReply]>) {
      if (reply.type === 'failed') throw new AssetError(reply.error.code, reply.error.message);
      if (reply.type === 'done') return { output: reply.output as OutputOf<Name>, span: reply.span };
      receive?.(reply.piece as PieceOf<Name>, reply.index);
    }
    throw new Error('The line to the GPU process closed.');
  }
  const outcome = (lastJobs.get(port) ?? Promise.resolve()).then(exchange, exchange);
  lastJobs.set(port, outcome);
  return outcome;
}

/** Runs one of `JOBS` in the GPU process, which does nothing else until it ends. */
export async function runOnGpu<Name extends JobName>(
  line: GpuLine,
  job: Name,
  input: InputOf<Name>,
  receive?: Receiver<Name>,
): Promise<OutputOf<Name>> {
  const { gpuPort } = line;
  if (!gpuPort) throw new Error(`The job "${job}" was asked of a task that has no line to the GPU process.`);
  const { output, span } = await line.stage('render', () => requestJob(gpuPort, job, input, receive));
  line.gpuSpan(...span);
  return output;
}

/** Draws a request in the GPU process. */
export async function requestRender(
  port: MessagePort,
  request: RenderRequest,
  receive: Receiver<'pictures'>,
): Promise<Span> {
  return (await requestJob(port, 'pictures', request, receive)).span;
}

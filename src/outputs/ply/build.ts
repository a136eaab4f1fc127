import type { OutputContext, OutputFile } from '../../core/context.ts';
import type { Capture } from '../../data/splat/source.ts';
import { writePly } from '../../formats/ply/write-splats.ts';

export async function build(capture: Capture, _options: unknown, context: OutputContext): Promise<void> {
  async function start(again: boolean): Promise<OutputFile> {
    if (again) await context.discard('.ply');
    return context.create('.ply');
  }
  const written = await context.stage('encode', () => writePly(capture, capture.minOpacity ?? 0, start, context));
  context.addStats({ written });
}

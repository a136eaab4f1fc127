import { writeEncoded } from '../../capture/write-encoded.ts';
import type { OutputContext, OutputFile } from '../../core/context.ts';
import type { Capture } from '../../data/splat/source.ts';
import { writePly } from '../../formats/ply/write-splats.ts';

export async function build(
  capture: Capture,
  { compressed }: { compressed?: boolean },
  context: OutputContext,
): Promise<void> {
  if (compressed) {
    const { encodeCompressedPly } = await import('../../formats/ply/write-compressed.ts');
    return writeEncoded(capture, '.compressed.ply', encodeCompressedPly, context);
  }
  async function start(again: boolean): Promise<OutputFile> {
    if (again) await context.discard('.ply');
    return context.create('.ply');
  }
  const written = await context.stage('encode', () => writePly(capture, capture.minOpacity ?? 0, start, context));
  context.addStats({ written });
}

import { writeEncoded } from '../../capture/write-encoded.ts';
import type { OutputContext } from '../../core/context.ts';
import type { Capture } from '../../data/splat/source.ts';
import { encodeSpz } from '../../formats/spz/encode.ts';

export const build = (capture: Capture, { version }: { version: number }, context: OutputContext): Promise<void> =>
  writeEncoded(capture, '.spz', (...given) => encodeSpz(...given, version), context);

import { writeEncoded } from '../../capture/write-encoded.ts';
import type { OutputContext } from '../../core/context.ts';
import type { Capture } from '../../data/splat/source.ts';
import { encodeSog } from '../../formats/sog/encode.ts';

export const build = (capture: Capture, _options: unknown, context: OutputContext): Promise<void> =>
  writeEncoded(capture, '.sog', encodeSog, context);

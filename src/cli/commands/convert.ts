import { UsageError } from '../../core/errors.ts';
import { build } from '../../engine/build.ts';
import { prepareConversion } from '../../engine/prepare-conversion.ts';
import { buildOptions } from '../build-flags.ts';
import type { Invocation } from '../invocation.ts';
import { Progress } from '../progress.ts';
import { parseSettings } from '../settings.ts';

export const handlesSignals = true;

export async function execute(invocation: Invocation): Promise<number> {
  const to = invocation.list('to').flatMap((names) => names.split(/[\s,]+/).filter(Boolean));
  if (to.length === 0) throw new UsageError('Say what to make with --to, such as --to slapsplat,png.');
  const out = invocation.text('out') ?? 'out';
  const set = await parseSettings(invocation.list('set'));
  using progress = await Progress.open();
  const prepared = await prepareConversion(invocation.args, {
    ...buildOptions(invocation),
    to,
    out,
    set,
    onProgress: progress.listener,
  });
  return progress.finish(await build(prepared, { ownsProcess: true }), out, invocation.isOn('json'));
}

import { UsageError } from '../../core/errors.ts';
import { titleOf } from '../../core/report.ts';
import { build, type PreparedRun } from '../../engine/build.ts';
import type { Shard } from '../../engine/plan/select.ts';
import { prepareRun } from '../../engine/prepare-run.ts';
import { type RunOptions, withQueue } from '../../engine/queue/options.ts';
import { buildOptions } from '../build-flags.ts';
import type { Invocation } from '../invocation.ts';
import { Progress, printable } from '../progress.ts';

export const handlesSignals = true;

function parseShard(text: string): Shard | undefined {
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text) ?? [];
  return index ? { index: Number(index), count: Number(count) } : undefined;
}

async function printDryRun(manifest: string, options: RunOptions, asJson: boolean): Promise<number> {
  const result = await (await import('../../engine/dry-run.ts')).dryRun(manifest, options);
  const lines = [
    ...result.assets.flatMap((asset) =>
      Object.entries(asset.reasons).map(([output, reason]) =>
        asset.status === 'failed'
          ? `would fail ${titleOf(asset)}: ${reason}`
          : `would build ${output} of ${titleOf(asset)} (${asset.job}): ${reason}`,
      ),
    ),
    ...result.pruned.map((path) => `would delete ${path}`),
  ];
  const stale = result.assets.filter(({ status }) => status !== 'cached').length;
  lines.push(`${stale} of ${result.assets.length} assets would be built.`);
  console.log(asJson ? JSON.stringify(result) : printable(lines.join('\n')));
  return 0;
}

export async function execute(invocation: Invocation): Promise<number> {
  const [manifest] = invocation.args;
  const asJson = invocation.isOn('json');
  using progress = await Progress.open();
  const options: RunOptions = {
    ...buildOptions(invocation),
    out: invocation.text('out'),
    only: invocation.list('only'),
    shard: invocation.parsed('shard', 'like 2/4', parseShard),
    prune: invocation.isOn('prune'),
    forget: invocation.list('forget'),
    root: invocation.text('root'),
    onProgress: progress.listener,
    queue: invocation.text('queue'),
    queueWait: invocation.number('queueWait', 'a number of seconds above 0', (seconds) => seconds > 0),
  };
  if (invocation.isOn('dryRun')) {
    if (invocation.isOn('watch')) throw new UsageError('--dry-run cannot go with --watch.');
    return await printDryRun(manifest, options, asJson);
  }

  let out = '';
  async function prepare(): Promise<PreparedRun> {
    const prepared = await prepareRun(manifest, withQueue(options));
    out = prepared.plan.index.folders.out;
    return prepared;
  }
  if (invocation.isOn('watch')) {
    const { watch } = await import('../../engine/watch.ts');
    return await watch(prepare, (report) => {
      progress.finish(report, out, asJson);
      console.error('Watching for changes. Ctrl-C stops.');
    });
  }
  const report = await build(await prepare(), { ownsProcess: true });
  return progress.finish(report, out, asJson);
}

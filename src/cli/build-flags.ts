import { parseSize } from '../core/sizes.ts';
import type { BuildOptions } from '../engine/build.ts';
import type { PoolOptions } from '../engine/pool.ts';
import type { Invocation } from './invocation.ts';

/** A bare number this small would be a slip as bytes, and ambiguous as anything else. */
const LEAST_MEMORY = 2 ** 20;

function parseMemory(text: string): number | undefined {
  const size = parseSize(text) ?? 0;
  return size >= LEAST_MEMORY ? size : undefined;
}

export function poolOptions(invocation: Invocation): PoolOptions {
  return {
    workers: invocation.number(
      'workers',
      'a whole number from 1 to 1024',
      (n) => Number.isInteger(n) && n >= 1 && n <= 1024,
    ),
    memory: invocation.parsed('memory', 'a size with its unit, such as 512MB or 4GB', parseMemory),
    timeout: invocation.number('timeout', 'a number of seconds above 0', (seconds) => seconds > 0),
  };
}

export function buildOptions(invocation: Invocation): BuildOptions {
  return {
    ...poolOptions(invocation),
    allow: invocation.list('allow'),
    force: invocation.isOn('force'),
    failFast: invocation.isOn('failFast'),
    trace: invocation.text('trace'),
    signal: invocation.signal,
  };
}

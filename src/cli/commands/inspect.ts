import { inspect } from '../../engine/inspect.ts';
import { aboutFile, printWarnings } from '../about-file.ts';
import type { Invocation } from '../invocation.ts';
import { printable } from '../progress.ts';
import { parseSettings } from '../settings.ts';

function show(value: unknown): string {
  if (typeof value === 'number') return String(Number.isInteger(value) ? value : Number(value.toPrecision(5)));
  if (Array.isArray(value)) return `[${value.map(show).join(', ')}]`;
  if (value === null || typeof value !== 'object') return String(value ?? 'none');
  return Object.entries(value)
    .map(([key, inner]) => `${key} ${show(inner)}`)
    .join(', ');
}

export async function execute(invocation: Invocation): Promise<number> {
  const [path] = invocation.args;
  const options = {
    set: await parseSettings(invocation.list('set')),
    member: invocation.text('member'),
    allow: invocation.list('allow'),
  };
  const { warnings, ...stats } = await aboutFile(path, () => inspect(path, options));
  printWarnings(path, warnings);
  const width = Math.max(...Object.keys(stats).map((key) => key.length));
  const lines = Object.entries(stats).map(([key, value]) => `${key.padEnd(width)}  ${show(value)}`);
  console.log(invocation.isOn('json') ? JSON.stringify({ ...stats, warnings }) : printable(lines.join('\n')));
  return 0;
}

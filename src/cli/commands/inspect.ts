import { isRecord } from '../../core/is-record.ts';
import { inspect } from '../../engine/inspect.ts';
import { aboutFile, printWarnings } from '../about-file.ts';
import type { Invocation } from '../invocation.ts';
import { printable } from '../progress.ts';
import { parseSettings } from '../settings.ts';

function show(value: unknown): string {
  if (typeof value === 'number') return String(Number.isInteger(value) ? value : Number(value.toPrecision(5)));
  if (Array.isArray(value)) return `[${value.map(show).join(', ')}]`;
  if (!isRecord(value)) return String(value ?? 'none');
  return Object.entries(value)
    .map(([key, inner]) => `${key} ${show(inner)}`)
    .join(', ');
}

/** A name and a text for each line. What has words of its own, as a blocker has, gets a line to itself. */
function linesOf(name: string, value: unknown): string[][] {
  const isNested = (inner: unknown): boolean =>
    isRecord(inner) || (Array.isArray(inner) && (inner.length === 0 || isRecord(inner[0])));
  if (Array.isArray(value) && isNested(value))
    return value.map((item) => [name, show(item.message ?? item.text ?? item)]);
  if (!isRecord(value) || !Object.values(value).some(isNested)) return value === undefined ? [] : [[name, show(value)]];
  return Object.entries(value).flatMap(([key, inner]) => linesOf(`${name}.${key}`, inner));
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
  const rows = Object.entries(stats).flatMap(([key, value]) => linesOf(key, value));
  const width = Math.max(...rows.map(([name]) => name.length));
  const lines = rows.map(([name, text]) => `${name.padEnd(width)}  ${text}`);
  console.log(invocation.isOn('json') ? JSON.stringify({ ...stats, warnings }) : printable(lines.join('\n')));
  return 0;
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { distFile } from '../src/core/dist.ts';

export type Command = [program: string, ...args: string[]];

export const vrkiln = (...args: string[]): Command => [process.execPath, distFile('cli.cjs'), ...args];

// Node parses this certificate file at every start. It would add the same tens of milliseconds to each
// Node process, and flatter every ratio to `node -e 0`.
const { NODE_EXTRA_CA_CERTS: _, ...environment } = process.env;

/** Runs a command to its end, and throws with its messages if it fails. */
export async function execute([program, ...args]: Command, onStart?: (pid: number) => void): Promise<void> {
  const child = spawn(program, args, { env: environment, stdio: ['ignore', 'ignore', 'pipe'] });
  let messages = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    messages = (messages + text).slice(-4000);
  });
  if (child.pid) onStart?.(child.pid);
  const [code] = await once(child, 'close');
  if (code !== 0) throw new Error(`${program} ${args.join(' ')} ended with ${code}:\n${messages}`);
}

/**
 * Each contender's median time in milliseconds. They take turns, so that a drift in the machine's
 * speed hits all alike. `reset` runs untimed before each, to clear outputs.
 */
export async function race<Name extends string>(
  contenders: Record<Name, () => Promise<unknown>>,
  { rounds = 5, reset }: { rounds?: number; reset?: () => unknown } = {},
): Promise<Record<Name, number>> {
  const names = Object.keys(contenders) as Name[];
  const times = names.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, name] of names.entries()) {
      await reset?.();
      const start = performance.now();
      await contenders[name]();
      times[index].push(performance.now() - start);
    }
  }
  const medians = times.map((samples) => samples.sort((a, b) => a - b)[samples.length >> 1]);
  return Object.fromEntries(names.map((name, index) => [name, medians[index]])) as Record<Name, number>;
}

function highWaterMarks(pid: number, peaks: Map<number, number>): void {
  try {
    const kilobytes = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
    if (kilobytes) peaks.set(pid, Number(kilobytes) * 1024);
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
    for (const child of children) highWaterMarks(Number(child), peaks);
  } catch {
    // The process has just ended.
  }
}

/** The peak resident megabytes of a command plus those of its children. Linux only: 0 elsewhere. */
export async function peakMegabytes(command: Command, everyMs = 2): Promise<number> {
  const peaks = new Map<number, number>();
  let timer: NodeJS.Timeout | undefined;
  await execute(command, (pid) => {
    timer = setInterval(() => highWaterMarks(pid, peaks), everyMs);
  }).finally(() => clearInterval(timer));
  return [...peaks.values()].reduce((sum, bytes) => sum + bytes, 0) / 1e6;
}

export function printFigure(label: string, value: number, unit: string): void {
  console.log(`  ${label.padEnd(60)} ${value.toFixed(value < 100 ? 2 : 0).padStart(9)} ${unit}`);
}

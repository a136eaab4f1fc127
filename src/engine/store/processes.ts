import { readFileSync, readlinkSync } from 'node:fs';
import { hostname, uptime } from 'node:os';
import { codeOf } from '../../core/errors.ts';

const ASKING_MS = 10_000;

function onLinux<Value>(read: () => Value): Value | undefined {
  try {
    return process.platform === 'linux' ? read() : undefined;
  } catch {
    return undefined;
  }
}

/** Process ids mean the same only where this is the same. */
export const processSpace = (): string =>
  onLinux(() => readFileSync('/proc/sys/kernel/random/boot_id') + readlinkSync('/proc/self/ns/pid')) ?? hostname();

/** Tells a process from a later one with the same id. Linux only. */
export function startOf(pid: number): string | undefined {
  const fields = onLinux(() => readFileSync(`/proc/${pid}/stat`, 'latin1').split(') ').at(-1)?.split(' '));
  return fields?.[0] === 'Z' ? 'ended' : fields?.[19];
}

export function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** How many seconds a process has lived at most. It starts a program, so it is slow. */
export async function ageOf(pid: number): Promise<number> {
  const { spawnSync } = await import('node:child_process');
  const script = `[int]((Get-Date) - (Get-CimInstance Win32_Process -Filter 'ProcessId=${pid}').CreationDate).TotalSeconds`;
  const [program, ...args] =
    process.platform === 'win32'
      ? ['powershell', '-NoProfile', '-Command', script]
      : ['ps', '-o', 'etime=', '-p', `${pid}`];
  const { stdout } = spawnSync(program, args, { encoding: 'utf8', timeout: ASKING_MS, windowsHide: true });
  // Seconds, or [[days-]hours:]minutes:seconds.
  const fields = /^[\d:-]+$/
    .exec(stdout?.trim() ?? '')?.[0]
    .split(/[:-]/)
    .reverse();
  return fields?.reduce((sum, field, at) => sum + Number(field) * [1, 60, 3600, 86_400][at], 0) ?? uptime();
}

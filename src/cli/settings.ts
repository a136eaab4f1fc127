import { UsageError } from '../core/errors.ts';

/** A value as a manifest would read it, except that paths and colours need no quotes. */
async function parseValue(text: string): Promise<unknown> {
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  // A colour such as 001122 or 00e100 only looks like a number.
  if (/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) && !/^0\d/.test(text)) return Number(text);
  if (!/^[[{"']|^[-\d., ]+$/.test(text) || /^\d+$/.test(text)) return text;
  // Bundled, this CommonJS library has only a default export when it is imported late.
  const { parse } = (await import('yaml')).default;
  try {
    // PowerShell and people both drop the brackets from 0,90,0.
    return parse(/^[[{"']/.test(text) ? text : `[${text}]`, { logLevel: 'error' });
  } catch {
    return text;
  }
}

/** Turns `--set slapsplat.sh=true` and the like into nested options. */
export async function parseSettings(settings: string[]): Promise<Record<string, unknown>> {
  const options: Record<string, unknown> = Object.create(null);
  for (const setting of settings) {
    const [, key, text] = /^([^=]+)=(.*)$/s.exec(setting) ?? [];
    if (!key) throw new UsageError(`--set should be KEY=VALUE, but it is "${setting}".`);
    const path = key.trim().split('.');
    let parent = options;
    for (const name of path.slice(0, -1)) {
      if (typeof parent[name] !== 'object' || parent[name] === null) parent[name] = Object.create(null);
      parent = parent[name] as Record<string, unknown>;
    }
    parent[path[path.length - 1]] = await parseValue(text);
  }
  return options;
}

import { resolve } from 'node:path';
import { now } from '../core/clock.ts';
import type { BuildOptions, PreparedRun } from './build.ts';
import { planConversion } from './plan/plan-conversion.ts';

export interface ConvertOptions extends BuildOptions {
  /** The outputs to make of each input. */
  to: string[];
  /** The folder that they land in. */
  out: string;
  /** Job options, and each output's options under its name: `{ minOpacity: 0.1, slapsplat: { sh: true } }`. */
  set?: Record<string, unknown>;
}

/** Plans a run with no manifest. Nothing is written. */
export async function prepareConversion(inputs: string[], options: ConvertOptions): Promise<PreparedRun> {
  const start = now();
  const conversion = { inputs, to: [...new Set(options.to)], options: options.set ?? {} };
  const allow = options.allow?.map((folder) => resolve(folder));
  const plan = planConversion(conversion, { base: process.cwd(), out: resolve(options.out), allow });
  return { plan, assets: plan.assets, settings: { ...options, start } };
}

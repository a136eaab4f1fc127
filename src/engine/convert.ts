import { resolve } from 'node:path';
import type { Report } from '../report/report.ts';
import { type BuildOptions, build } from './build.ts';
import { planConversion } from './plan/plan-conversion.ts';
import { now } from './task/task.ts';

export interface ConvertOptions extends BuildOptions {
  /** The outputs to make of each input. */
  to: string[];
  /** The folder that they land in. */
  out: string;
  /** Job options, and each output's options under its name: `{ minOpacity: 0.1, slapsplat: { sh: true } }`. */
  set?: Record<string, unknown>;
}

/** A run with no manifest. `inputs` are paths or globs, relative to the working folder. */
export async function convert(inputs: string | string[], options: ConvertOptions): Promise<Report> {
  const start = now();
  const conversion = { inputs: [inputs].flat(), to: [...new Set(options.to)], options: options.set ?? {} };
  const plan = await planConversion(conversion, { base: process.cwd(), out: resolve(options.out) });
  return build(plan, plan.assets, { ...options, start });
}

import { readFileSync } from 'node:fs';
import { capture, splatJob } from '../support/library.ts';

const page = readFileSync(new URL('../../docs/library.md', import.meta.url), 'utf8');

/** The programs in the library's manual. Each ends with what it prints, as comments. */
export const examples = [...page.matchAll(/^```ts\n(.*?)^```/gms)].map(([, code]) => ({
  code,
  prints: [...code.matchAll(/^\/\/ (.*\n)/gm)].map(([, line]) => line).join(''),
}));

/** What they expect in their working folder. */
export const exampleFiles = { 'vrkiln.yaml': splatJob('[slapsplat]'), 'captures/garden.ply': capture(500) };

// Import this before source that loads a shader late. The bundler does the same for the built program.
import { register } from 'node:module';

const hooks = `
import { readFileSync } from 'node:fs';
export function load(url, context, next) {
  if (!/\\.(shader|cginc|wgsl)$/.test(url)) return next(url, context);
  return { format: 'module', shortCircuit: true, source: 'export default ' + JSON.stringify(readFileSync(new URL(url), 'utf8')) };
}`;
register(`data:text/javascript,${encodeURIComponent(hooks)}`);

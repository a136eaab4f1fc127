import * as z from 'zod/mini';
import type { KindName } from '../../core/descriptors.ts';
import { optional, path } from '../../core/options.ts';
import { catalog, KIND_NAMES, kindsWithOutput, OUTPUT_NAMES } from '../catalog.ts';
import { wholeJobOptions } from '../job/options.ts';

/** `png:` with nothing after it, `png: true` and `png: {}` all mean the defaults; `false` leaves it out. */
const switchable = (options: z.ZodMiniType): z.ZodMiniType => z.optional(z.union([options, z.boolean(), z.null()]));

function outputsSchema(kind: KindName): z.ZodMiniType {
  const { outputs } = catalog[kind];
  const name = z.enum(Object.keys(outputs));
  const withOptions = z.strictObject(
    Object.fromEntries(Object.entries(outputs).map(([output, options]) => [output, switchable(options)])),
  );
  return z
    .union([withOptions, z.array(z.union([name, withOptions])), name])
    .check(z.describe('What to make of each input: a list of names, or a map from name to options.'));
}

export function jobSchema(kind: KindName): z.ZodMiniType {
  const options = { ...catalog[kind].job.shape, ...catalog[kind].staging.shape };
  const outputs = outputsSchema(kind);
  return z.strictObject({
    [kind]: z
      .union([path, z.array(path).check(z.minLength(1))])
      .check(z.describe('A path, a glob or a list of them, relative to this file. "!" excludes.')),
    outputs,
    overrides: optional(
      z.nullable(z.record(z.string(), z.strictObject({ ...options, outputs: z.optional(outputs) }))),
      'Job or output options for the inputs that a path or glob matches. Later entries win.',
    ),
    ...wholeJobOptions.shape,
    ...options,
  });
}

/** A default may be an option of only some kinds, such as the `style` of a splat picture. */
function defaultsSchema(): z.ZodMiniType {
  const anyKind = (output: string): z.ZodMiniType =>
    z.strictObject(Object.assign({}, ...kindsWithOutput(output).map((kind) => catalog[kind].outputs[output].shape)));
  return z.strictObject(
    Object.fromEntries(OUTPUT_NAMES.map((output) => [output, z.optional(z.nullable(anyKind(output)))])),
  );
}

export const TOP_LEVEL_KEYS = ['out', 'namespace', 'allow', 'defaults', 'jobs'];

/** The validator passes a loose `job`, then checks each against its own kind for a more exact message. */
export function manifestSchema(job: z.ZodMiniType): z.ZodMiniObject {
  return z.strictObject({
    out: optional(path, 'The output folder, relative to this file. The default is "out".'),
    namespace: optional(z.string(), 'Mixed into Unity GUIDs, to keep two manifests apart in one project.'),
    allow: optional(
      z.union([path, z.array(path)]),
      'Further folders that inputs may take textures and other files from, relative to this file.',
    ),
    defaults: optional(z.nullable(z.lazy(defaultsSchema)), 'Options for every job, by output.'),
    jobs: z.record(z.string(), job).check(z.describe("Jobs by name. A job's name is its folder under out.")),
  });
}

/** The JSON Schema for editors. */
export function manifestJsonSchema(): object {
  const schema = z.toJSONSchema(manifestSchema(z.union(KIND_NAMES.map(jobSchema))), {
    io: 'input',
    target: 'draft-7',
    reused: 'ref',
  });
  return { ...schema, title: 'vrkiln manifest', patternProperties: { '^x-': {} } };
}

import * as z from 'zod/mini';
import { parseSize } from './sizes.ts';

export type Options = Record<string, unknown>;

/** The description reaches editors through the JSON Schema. `z.describe` would copy the schema, at every start. */
export function described<Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema {
  z.globalRegistry.add(schema, { description });
  return schema;
}

/** An option with a default. */
export function option<Schema extends z.ZodMiniType>(
  schema: Schema,
  fallback: z.core.util.NoUndefined<z.output<Schema>>,
  description: string,
): z.ZodMiniDefault<Schema> {
  return described(z._default(schema, fallback), description);
}

export function optional<Schema extends z.ZodMiniType>(schema: Schema, description: string): z.ZodMiniOptional<Schema> {
  return described(z.optional(schema), description);
}

export const between = (least: number, most: number): z.ZodMiniNumber<number> =>
  z.number().check(z.gte(least), z.lte(most));

export const wholeBetween = (least: number, most: number): z.ZodMiniNumber<number> =>
  z.int().check(z.gte(least), z.lte(most));

export const positive = z.number().check(z.positive());

export const vector = z.tuple([z.number(), z.number(), z.number()]);

/** Relative to the manifest. Tasks pass it through `context.resolve`. */
export const path = z.string().check(z.minLength(1));

const SIZE_HINT = 'should be a size with its unit, such as 100MB.';

/** Read it with `parseSize`. A bare number could be bytes or megabytes. */
export const size = z
  .string(SIZE_HINT)
  .check(z.refine((text) => /\D\s*$/.test(text) && Boolean(parseSize(text)), SIZE_HINT));

export const noOptions = z.strictObject({});

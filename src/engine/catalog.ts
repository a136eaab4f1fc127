import * as z from 'zod/mini';
import type { KindDescriptor, KindName, OutputDescriptor } from '../core/descriptors.ts';
import { noOptions, type Options } from '../core/options.ts';
import { kinds } from '../kinds/index.ts';
import * as listedOutputs from '../outputs/index.ts';

export { kinds };

export const outputs: Record<string, OutputDescriptor> = { ...listedOutputs };

export const KIND_NAMES = Object.keys(kinds);

export const OUTPUT_NAMES = Object.keys(outputs);

export const kindsWithOutput = (output: string): KindName[] =>
  Object.hasOwn(outputs, output)
    ? (outputs[output].kinds ?? KIND_NAMES.filter((kind) => kinds[kind].scene || !isPicture(output)))
    : [];

export const isPicture = (output: string): boolean => Boolean(outputs[output]?.isPicture);

export const isWholeJob = (output: string): boolean => Boolean(outputs[output]?.wholeJob);

export const wantsGpu = ({ output, options }: { output: string; options: Options }): boolean =>
  isPicture(output) || Boolean(outputs[output]?.wantsGpu?.(options));

export const mayUseGpu = (step: { output: string; options: Options }): boolean =>
  wantsGpu(step) || Boolean(outputs[step.output]?.mayWantGpu);

/** What a manifest may say about one kind of input. */
export interface KindSchemas {
  job: z.ZodMiniObject;
  staging: z.ZodMiniObject;
  outputs: Record<string, z.ZodMiniObject>;
}

function schemasOf(kind: KindName, { job, staging = noOptions, pictureOptions }: KindDescriptor): KindSchemas {
  const optionsOf = ({ options, isPicture }: OutputDescriptor): z.ZodMiniObject =>
    isPicture && pictureOptions ? z.strictObject({ ...pictureOptions.shape, ...options.shape }) : options;
  const names = OUTPUT_NAMES.filter((output) => kindsWithOutput(output).includes(kind));
  return { job, staging, outputs: Object.fromEntries(names.map((output) => [output, optionsOf(outputs[output])])) };
}

export const catalog: Record<KindName, KindSchemas> = Object.fromEntries(
  KIND_NAMES.map((kind) => [kind, schemasOf(kind, kinds[kind])]),
);

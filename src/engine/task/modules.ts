import type { KindModule, KindName, OutputModule } from '../../core/context.ts';

// The bundler turns each of these into a table of the folder's files.
export const importKind = (kind: KindName): Promise<KindModule> => import(`../../kinds/${kind}.ts`);

export const importOutput = (output: string): Promise<OutputModule> => import(`../../outputs/${output}.ts`);

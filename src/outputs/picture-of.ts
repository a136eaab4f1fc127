import type { JobRow } from '../core/report.ts';

/** The still picture that stands for an asset in a catalogue. */
export const pictureOf = ({ outputs }: JobRow): JobRow['outputs'][number] | undefined =>
  outputs.find(({ kind }) => kind === 'portrait') ?? outputs.find(({ kind }) => kind === 'png');

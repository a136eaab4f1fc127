import * as z from 'zod/mini';
import { look } from '../../capture/slapsplat/options.ts';

export const splatPicture = z.strictObject(look);

export type SplatPictureOptions = z.output<typeof splatPicture>;

import { qvPenJson, tilt, vrchatLog } from '../../formats/strokes/descriptor.ts';

export const TRAIL_FORMATS = [tilt, qvPenJson, vrchatLog];

export { encodeHex } from '../common/hex';
export { selectRows } from '../common/splat-rows';
export { countNear, findFullestCell } from './crowd';
export { listAll, measureGroup, partitionGroup } from './groups';
export { countPeaks, encodeHarmonics, gatherHarmonics, holdHarmonics } from './harmonics';
export { axisKeys, encodeImage, mortonKeys } from './image';
export { makeSwatches } from './make-swatches';
export { encodeQuadFaces, encodeQuadVertices } from './quads';
export { countKeys, fileByKey, placeBins, reverseRuns } from './sort';

export { keepFourWeights } from './bone-weights';
export { mergeChannels, splitChannels } from './exr-channels';
export { predict, unpredict } from './exr-predictor';
export { mirrorVectors, reverseWinding } from './handedness';
export { compactVertices, gatherRows, groupTriangles, highestIndex } from './index-lists';
export { assignParts, listNeighbours } from './parts';
export { packIndices, packVectors, unpackIndices, unpackVectors } from './pixels';
export { decodeHex, readChannel } from './vertex-data';

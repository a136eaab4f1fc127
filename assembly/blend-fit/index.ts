export { compareTile, drawTruth } from './blend';
export { project } from './project';
export { step } from './step';
export { fileUnderTiles, queueSeen, sortByDepth } from './tiles';

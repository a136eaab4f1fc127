export { selectRows } from '../common/splat-rows';
export { startClusters } from './clusters';
export { orderPoints } from './curve';
export { fillTable } from './finish';
export { listClusters, mergeRound } from './merge';
export { buildTree, findNearest } from './tree';

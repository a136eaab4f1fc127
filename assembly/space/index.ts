export { orderPoints } from './curve';
export { buildTree, findNearest } from './tree';

export { scatterRows } from './arrange';
export { bytePlane, centerGroups, sortGroups } from './orders';
export { packBlock } from './records';

export { bytePlane, centerGroups, sortGroups } from './orders';
export { packBlock } from './records';

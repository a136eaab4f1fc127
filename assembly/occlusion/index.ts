export { keepShown, keepShownShells } from './keep';
export { projectPoints } from './points';
export { coverSamples } from './samples';
export { measureTiles } from './tiles';

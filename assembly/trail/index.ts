export { parseNumberList } from './number-list';
export { buildIndices16, buildIndices32, buildVertices } from './segments';

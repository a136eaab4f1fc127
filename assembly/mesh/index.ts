export { indexFbxText, parseNumberList } from './fbx-text';
export { selectLists, selectOffsets, weightsByPoint } from './influences';
export { parseObjLines } from './obj-text';
export { countByMaterial, listCorners, triangulate } from './polygons';
export { scalePoints } from './scale-points';
export { smoothNormals } from './smooth-normals';
export { fillColumn, takeColumn, weldRows } from './weld';

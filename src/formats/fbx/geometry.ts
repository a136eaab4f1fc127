import { selectInfluences } from '../../data/model/influences.ts';
import type { Mesh } from '../../data/model/model.ts';
import { type Layer, triangulatePolygons } from '../../data/model/polygons.ts';
import { selectShape } from '../../data/model/select-vertices.ts';
import { deformerParts, readBlendShapes, readInfluences } from './deformers.ts';
import type { FbxElement } from './element.ts';
import type { FbxObject } from './objects.ts';

/** Positions in the lists of materials and textures that are attached to a node. */
export interface Slot {
  material: number;
  /** Version 6100 gives textures to polygons, not to materials. Otherwise -1. */
  texture: number;
}

export interface Geometry {
  /** Before the node's geometric transform. */
  mesh: Mesh;
  slots: Slot[];
  /** Those of its skin, in the order of the joints. */
  clusters: FbxObject[];
  secondUvName: string | undefined;
}

const MAPPINGS: Record<string, Layer['per'] | undefined> = {
  ByPolygonVertex: 'corner',
  ByVertex: 'point',
  ByVertice: 'point',
  ByControlPoint: 'point',
  ByPolygon: 'polygon',
};

function layersOf(geometry: FbxElement, name: string): FbxElement[] {
  return geometry.children(name).sort((first, second) => Number(first.value(0)) - Number(second.value(0)));
}

function readLayer(
  layer: FbxElement | undefined,
  [valuesName, indicesName]: [string, string],
  width: number,
  cornerCount: number,
): Layer | undefined {
  const values = layer?.doublesOf(valuesName);
  if (!layer || !values?.length) return undefined;
  const listed = layer.integersOf(indicesName);
  const indices = listed.length > 0 ? listed : undefined;
  const mapping = layer.textOf('MappingInformationType');
  if (mapping === 'AllSame') return { values, width, per: 'corner', indices: new Int32Array(cornerCount) };
  // Some old exporters say ByPolygon of a value for each corner.
  const mislabelled = mapping === 'ByPolygon' && (indices?.length ?? values.length / width) === cornerCount;
  const per = mislabelled ? 'corner' : Object.hasOwn(MAPPINGS, mapping) && MAPPINGS[mapping];
  return per ? { values, width, per, indices } : undefined;
}

/** One number for each polygon, or one for all. */
function polygonList(layer: FbxElement | undefined, name: string): Int32Array {
  const list = layer?.integersOf(name);
  if (!layer || !list?.length) return Int32Array.of(-1);
  return layer.textOf('MappingInformationType') === 'AllSame' ? list.subarray(0, 1) : list;
}

function readSlots(geometry: FbxElement, materialCount: number): { slots: Slot[]; polygonSlots: Int32Array } {
  const materials = polygonList(layersOf(geometry, 'LayerElementMaterial')[0], 'Materials');
  const [textureLayer] = layersOf(geometry, 'LayerElementTexture');
  if (!textureLayer) {
    const slots = Array.from({ length: Math.max(materialCount, 1) }, (_, material) => ({ material, texture: -1 }));
    return { slots, polygonSlots: materials };
  }

  const textures = polygonList(textureLayer, 'TextureId');
  const slots: Slot[] = [];
  const slotOfPair = new Map<number, number>();
  const polygonSlots = new Int32Array(Math.max(materials.length, textures.length));
  for (let polygon = 0; polygon < polygonSlots.length; polygon++) {
    const listed = materials[Math.min(polygon, materials.length - 1)];
    const material = listed >= 0 && listed < materialCount ? listed : 0;
    const texture = textures[Math.min(polygon, textures.length - 1)];
    const pair = texture * (materialCount + 1) + material;
    if (!slotOfPair.has(pair)) slotOfPair.set(pair, slots.push({ material, texture }) - 1);
    polygonSlots[polygon] = slotOfPair.get(pair) ?? 0;
  }
  return { slots, polygonSlots };
}

/** Adds to each tangent the sign that its binormal implies. */
function signedTangents(tangents: Float32Array, normals: Float32Array, binormals?: Float32Array): Float32Array {
  const signed = new Float32Array((tangents.length / 3) * 4);
  for (let from = 0, to = 0; from < tangents.length; from += 3, to += 4) {
    let agreement = 0;
    for (let axis = 0; axis < 3; axis++) {
      const next = from + ((axis + 1) % 3);
      const last = from + ((axis + 2) % 3);
      signed[to + axis] = tangents[from + axis];
      agreement += (normals[next] * tangents[last] - normals[last] * tangents[next]) * (binormals?.[from + axis] ?? 0);
    }
    signed[to + 3] = agreement < 0 ? -1 : 1;
  }
  return signed;
}

/** `owner` is a Geometry or, in version 6100, the node itself. */
export function readGeometry(owner: FbxObject, name: string, materialCount: number, unit: number): Geometry {
  const { element } = owner;
  const points = element.doublesOf('Vertices');
  const corners = element.integersOf('PolygonVertexIndex');
  const uvSets = layersOf(element, 'LayerElementUV');
  const firstLayer = (type: string, width: number): Layer | undefined =>
    readLayer(layersOf(element, `LayerElement${type}`)[0], [`${type}s`, `${type}sIndex`], width, corners.length);
  const normals = firstLayer('Normal', 3);
  const tangents = firstLayer('Tangent', 3);
  const { slots, polygonSlots } = readSlots(element, materialCount);

  const { attributes, vertexPoints, submeshMaterials, ...triangles } = triangulatePolygons(name, {
    points,
    scale: unit,
    corners,
    layers: {
      // Some exporters fill the layer with zeros.
      normals: normals?.values.some((value) => value !== 0) ? normals : undefined,
      tangents,
      binormals: tangents && firstLayer('Binormal', 3),
      uv0: readLayer(uvSets[0], ['UV', 'UVIndex'], 2, corners.length),
      uv1: readLayer(uvSets[1], ['UV', 'UVIndex'], 2, corners.length),
      colors: readLayer(layersOf(element, 'LayerElementColor')[0], ['Colors', 'ColorIndex'], 4, corners.length),
    },
    polygonMaterials: polygonSlots,
    materialCount: slots.length,
  });

  const pointCount = Math.floor(points.length / 3);
  const clusters = deformerParts(owner, 'Skin');
  const { tangents: unsigned, binormals, ...plain } = attributes;
  const blendShapes = readBlendShapes(owner, unit).map((shape) => selectShape(shape, vertexPoints, pointCount));
  const mesh: Mesh = { name, ...triangles, ...plain, blendShapes };
  if (unsigned && plain.normals) mesh.tangents = signedTangents(unsigned, plain.normals, binormals);
  if (clusters.length > 0) mesh.influences = selectInfluences(readInfluences(clusters, pointCount), vertexPoints);
  return {
    mesh,
    slots: submeshMaterials.map((slot) => slots[slot]),
    clusters,
    secondUvName: uvSets[1]?.textOf('Name'),
  };
}

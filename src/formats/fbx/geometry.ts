import { selectInfluences } from '../../data/model/influences.ts';
import type { Mesh } from '../../data/model/model.ts';
import { type Layer, triangulatePolygons } from '../../data/model/polygons.ts';
import { selectShape } from '../../data/model/select-vertices.ts';
import { deformerParts, readBlendShapes, readInfluences } from './deformers.ts';
import type { FbxElement } from './element.ts';
import type { FbxObject } from './objects.ts';
import { type Copier, reuseScratch } from './scratch.ts';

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

const MAPPINGS = new Map<string, Layer['per']>([
  ['ByPolygonVertex', 'corner'],
  ['ByVertex', 'point'],
  ['ByVertice', 'point'],
  ['ByControlPoint', 'point'],
  ['ByPolygon', 'polygon'],
]);

const ANY_MATERIAL = Int32Array.of(-1);

/** The names of a layer's element, of its values and of their indices, and the width of a value. */
type LayerForm = readonly [element: string, values: string, indices: string, width: number];

const NORMALS: LayerForm = ['LayerElementNormal', 'Normals', 'NormalsIndex', 3];
const TANGENTS: LayerForm = ['LayerElementTangent', 'Tangents', 'TangentsIndex', 3];
const BINORMALS: LayerForm = ['LayerElementBinormal', 'Binormals', 'BinormalsIndex', 3];
const UVS: LayerForm = ['LayerElementUV', 'UV', 'UVIndex', 2];
const COLORS: LayerForm = ['LayerElementColor', 'Colors', 'ColorIndex', 4];

/** A geometry's layers. What they give lasts as long as the copies that `copy` makes. */
class Layers {
  readonly #elements: FbxElement[];

  constructor(
    geometry: FbxElement,
    private readonly cornerCount: number,
    private readonly copy: Copier,
  ) {
    this.#elements = geometry.children();
  }

  /** Those of one sort, in the order of their numbers. */
  named(name: string): FbxElement[] {
    const layers = this.#elements.filter((element) => element.name === name);
    return layers.length > 1
      ? layers.sort((first, second) => Number(first.value(0)) - Number(second.value(0)))
      : layers;
  }

  read(form: LayerForm, position = 0): Layer | undefined {
    const { cornerCount, copy } = this;
    const layer = this.named(form[0]).at(position);
    const values = layer?.doublesOf(form[1], copy);
    if (!layer || !values?.length) return undefined;
    const width = form[3];
    const listed = layer.integersOf(form[2], copy);
    const indices = listed.length > 0 ? listed : undefined;
    const mapping = layer.textOf('MappingInformationType');
    if (mapping === 'AllSame') return { values, width, per: 'corner', indices: new Int32Array(cornerCount) };
    // Some old exporters say ByPolygon of a value for each corner.
    const mislabelled = mapping === 'ByPolygon' && (indices?.length ?? values.length / width) === cornerCount;
    const per = mislabelled ? 'corner' : MAPPINGS.get(mapping);
    return per && { values, width, per, indices };
  }

  /** One number for each polygon, or one for all. Undefined where there is no such layer. */
  polygonList(layerName: string, name: string): Int32Array | undefined {
    const layer = this.named(layerName).at(0);
    const list = layer?.integersOf(name, this.copy);
    if (!layer || !list?.length) return layer && ANY_MATERIAL;
    return list.length > 1 && layer.textOf('MappingInformationType') === 'AllSame' ? list.subarray(0, 1) : list;
  }
}

function readSlots(layers: Layers, materialCount: number): { slots: Slot[]; polygonSlots: Int32Array } {
  const materials = layers.polygonList('LayerElementMaterial', 'Materials') ?? ANY_MATERIAL;
  const textures = layers.polygonList('LayerElementTexture', 'TextureId');
  const slots: Slot[] = [];
  if (!textures) {
    for (let material = 0; material < Math.max(materialCount, 1); material++) slots.push({ material, texture: -1 });
    return { slots, polygonSlots: materials };
  }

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
  const copy = reuseScratch();
  const points = element.doublesOf('Vertices', copy);
  const corners = element.integersOf('PolygonVertexIndex', copy);
  const layers = new Layers(element, corners.length, copy);
  const normals = layers.read(NORMALS);
  const tangents = layers.read(TANGENTS);
  const { slots, polygonSlots } = readSlots(layers, materialCount);

  const { positions, indices, submeshes, attributes, vertexPoints, submeshMaterials } = triangulatePolygons(name, {
    points,
    scale: unit,
    corners,
    layers: {
      // Some exporters fill the layer with zeros.
      normals: normals?.values.some((value) => value !== 0) ? normals : undefined,
      tangents,
      binormals: tangents && layers.read(BINORMALS),
      uv0: layers.read(UVS),
      uv1: layers.read(UVS, 1),
      colors: layers.read(COLORS),
    },
    polygonMaterials: polygonSlots,
    materialCount: slots.length,
  });

  const pointCount = Math.floor(points.length / 3);
  const clusters = deformerParts(owner, 'Skin');
  const mesh: Mesh = {
    name,
    positions,
    indices,
    submeshes,
    normals: attributes.normals,
    uv0: attributes.uv0,
    uv1: attributes.uv1,
    colors: attributes.colors,
    blendShapes: readBlendShapes(owner, unit).map((shape) => selectShape(shape, vertexPoints, pointCount)),
    tangents:
      attributes.tangents &&
      attributes.normals &&
      signedTangents(attributes.tangents, attributes.normals, attributes.binormals),
    influences: clusters.length > 0 ? selectInfluences(readInfluences(clusters, pointCount), vertexPoints) : undefined,
  };
  return {
    mesh,
    slots: submeshMaterials.map((slot) => slots[slot]),
    clusters,
    secondUvName: layers.named(UVS[0]).at(1)?.textOf('Name'),
  };
}

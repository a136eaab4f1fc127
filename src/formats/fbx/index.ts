import { cached } from '../../core/cached.ts';
import { AssetError } from '../../core/errors.ts';
import { transformMesh } from '../../data/model/bake.ts';
import { revealIfAllClear } from '../../data/model/invisible.ts';
import { checkTriangleCount } from '../../data/model/limits.ts';
import type { Matrix, Mesh, Model } from '../../data/model/model.ts';
import { openAsciiFbx } from './ascii.ts';
import { openBinaryFbx } from './binary.ts';
import { FbxSkin, transformShape } from './deformers.ts';
import { type FbxFile, OLDEST_VERSION } from './element.ts';
import { type Geometry, readGeometry } from './geometry.ts';
import { type PlacedNode, placeNodes } from './hierarchy.ts';
import { isTexture, MaterialTable } from './materials.ts';
import { type FbxObject, type FbxScene, readScene } from './objects.ts';
import { isBinaryFbx, isFbx } from './signature.ts';
import { axesMatrix, geometricMatrix, metresPerUnit } from './transforms.ts';

const CURVED_SURFACES = ['Nurb', 'NurbsSurface', 'TrimNurbsSurface', 'Patch'];

export function openFbx(bytes: Uint8Array): FbxFile {
  if (!isFbx(bytes)) throw new AssetError('bad-model', 'The file is not an FBX. Export or download it again.');
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const file = isBinaryFbx(buffer) ? openBinaryFbx(buffer) : openAsciiFbx(buffer);
  if (file.version >= OLDEST_VERSION) return file;
  throw new AssetError(
    'unsupported-version',
    `The FBX has version ${file.version}, and 6100 is the oldest that loads. Export it in a newer version.`,
  );
}

function movedMesh(mesh: Mesh, matrix: Matrix): Mesh {
  return {
    ...transformMesh(mesh, matrix),
    blendShapes: mesh.blendShapes.map((shape) => transformShape(shape, matrix)),
  };
}

/** Gives nodes their meshes, materials and skins. Nodes that draw one geometry alike share one mesh. */
function attachMeshes(
  scene: FbxScene,
  placed: Map<FbxObject, PlacedNode>,
  unit: number,
): Pick<Model, 'meshes' | 'materials'> {
  const meshes: Mesh[] = [];
  const table = new MaterialTable(scene);
  const geometries = new Map<FbxObject, Map<number, Geometry>>();
  const variants = new Map<Geometry, Map<string, number>>();
  let triangles = 0;

  for (const [object, { node, pivot }] of placed) {
    const owner = object.attached('Geometry', 'Mesh')[0] ?? object;
    if (!owner.element.child('PolygonVertexIndex')) continue;
    const materials = object.attached('Material');
    const geometry = cached(
      cached(geometries, owner, () => new Map<number, Geometry>()),
      materials.length,
      () => readGeometry(owner, node.name, materials.length, unit),
    );
    const { mesh, slots, clusters, secondUvName } = geometry;
    if (mesh.indices.length === 0) continue;

    const matrix = geometricMatrix(object.properties, pivot, unit);
    node.mesh = cached(
      cached(variants, geometry, () => new Map<string, number>()),
      matrix?.join() ?? '',
      () => {
        triangles += mesh.indices.length / 3;
        checkTriangleCount(triangles);
        return meshes.push({ ...(matrix ? movedMesh(mesh, matrix) : mesh), name: node.name }) - 1;
      },
    );
    const textures = object.links.map((link) => link.object).filter(isTexture);
    // Blender's texture numbers can be one too high.
    node.materials = slots.map(({ material, texture }) =>
      table.indexOf(materials[material], textures[Math.min(texture, textures.length - 1)], secondUvName),
    );
    if (clusters.length > 0) node.skin = new FbxSkin(clusters, pivot, placed, unit);
  }
  return { meshes, materials: table.materials };
}

/** Reads a binary or ASCII FBX. Embedded images and blend shapes go on referring to `bytes`. */
export function decodeFbx(bytes: Uint8Array, warn?: (code: string, message: string) => void): Model {
  const scene = readScene(openFbx(bytes));
  const root = axesMatrix(scene.settings);
  const unit = metresPerUnit(scene.settings);
  const placed = placeNodes(scene, root, unit);
  const contents = attachMeshes(scene, placed, unit);
  const nodes = [...placed.values()].map(({ node }) => node);

  // Artists often export while the armature is hidden, which would leave nothing to see.
  if (nodes.every((node) => node.mesh === undefined || node.hidden)) for (const node of nodes) delete node.hidden;
  revealIfAllClear(contents.materials);
  if (scene.objects.some((object) => object.element.name !== 'Deformer' && CURVED_SURFACES.includes(object.subtype))) {
    warn?.('nurbs-skipped', 'NURBS and patch surfaces are left out. Convert them to polygons before exporting.');
  }
  return { format: 'fbx', nodes, ...contents, root, metresPerUnit: unit };
}

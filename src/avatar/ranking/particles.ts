import type { MeshAsset, ProjectAssets } from '../../unity/project/assets.ts';
import type { RankedFigures } from '../rank.ts';
import type { Rig } from './rig.ts';

const UNITY_MAX_PARTICLES = 1000;
const DRAWS_MESHES = 4;
const MESH_FIELDS = ['m_Mesh', 'm_Mesh1', 'm_Mesh2', 'm_Mesh3'];

export interface Particles {
  figures: RankedFigures;
  materialSlots: number;
  meshes: MeshAsset[];
}

export async function countParticles(rig: Rig, assets: ProjectAssets): Promise<Particles> {
  const renderers = new Map(rig.all('particleRenderer').map((renderer) => [renderer.owner, renderer]));
  const figures = {
    particleSystems: 0,
    particles: 0,
    meshParticleTriangles: 0,
    particleTrails: false,
    particleCollision: false,
  };
  const meshes: MeshAsset[] = [];
  let materialSlots = 0;
  for (const system of rig.all('particleSystem')) {
    const particles = system.number('InitialModule.maxNumParticles', UNITY_MAX_PARTICLES);
    if (particles <= 0) continue;
    const hasTrails = system.number('TrailModule.enabled') !== 0;
    const renderer = renderers.get(system.owner);
    let largest = 0;
    for (const field of renderer?.number('m_RenderMode') === DRAWS_MESHES ? MESH_FIELDS : []) {
      const link = renderer?.link(field);
      const asset = link && (await assets.mesh(link, rig.objects[system.owner].name));
      if (asset) meshes.push(asset);
      largest = Math.max(largest, (asset?.mesh.indices.length ?? 0) / 3);
    }
    figures.particleSystems++;
    figures.particles += particles;
    figures.meshParticleTriangles += particles * largest;
    figures.particleTrails ||= hasTrails;
    figures.particleCollision ||= system.number('CollisionModule.enabled') !== 0;
    materialSlots += hasTrails ? 2 : 1;
  }
  return { figures, materialSlots, meshes };
}

export { buildScene } from '../../preview/model/scene.ts';

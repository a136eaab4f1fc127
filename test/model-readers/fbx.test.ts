import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleAvatarFbx } from '../../src/cli/samples/avatar.ts';
import { encodeBinaryFbx, integer, properties } from '../../src/cli/samples/fbx-writer.ts';
import { bakeModel } from '../../src/data/model/bake.ts';
import { boundsOf } from '../../src/data/model/bounds.ts';
import { decodeFbx } from '../../src/formats/fbx/index.ts';
import { assertClose, inBothEncodings, layer, object, sections, triangles, vectorsOf } from './support.ts';

const node = (id, name, ...settings) => object('Model', id, name, 'Mesh', properties(...settings));
const geometry = (...children) => object('Geometry', 2, 'shape', 'Mesh', ...children);
const ONE_MESH = [
  [1, 0],
  [2, 1],
];
const worldPositions = (model) => bakeModel(model).flatMap(({ mesh }) => [...mesh.positions]);

test('the sample avatar is the same in any unit, declared axes and encoding', async () => {
  const load = async (options) => decodeFbx(await sampleAvatarFbx({ triangles: 3000, textureSize: 16, ...options }));
  const model = await load({});
  const { min, max } = boundsOf(bakeModel(model).map(({ mesh }) => mesh.positions));
  assertClose([min[1], max[1]], [0, 1.5], 0.02);
  assertClose([model.meshes.reduce((sum, mesh) => sum + mesh.indices.length / 3, 0)], [3000], 150);
  for (const options of [
    { centimetresPerUnit: 0.1 },
    { centimetresPerUnit: 2.54, orientation: 'z-up' },
    { encoding: 'ascii' },
  ]) {
    const other = await load(options);
    assertClose(worldPositions(other), worldPositions(model));
    assertClose(
      other.nodes.flatMap(({ world }) => [...world.subarray(12)]),
      model.nodes.flatMap(({ world }) => [...world.subarray(12)]),
    );
    assert.ok(Buffer.from(other.materials[1].texture.image.bytes).equals(model.materials[1].texture.image.bytes));
  }
});

test('submeshes come in order of first use; unused materials go, and a bad index means the first', () => {
  const slots = layer('Material', 'ByPolygon', ['Materials', [Int32Array.of(2, -1, 2, 9)]]);
  const materials = ['first', 'unused', 'third'].map((name, index) => object('Material', 10 + index, name, ''));
  inBothEncodings(
    [node(1, 'a'), geometry(...triangles(4), slots), ...materials],
    [...ONE_MESH, [10, 1], [11, 1], [12, 1]],
    (model) => {
      assert.equal(
        model.nodes[0].materials.map((index) => model.materials[index].name),
        ['third', 'first'],
      );
      assert.equal(model.meshes[0].submeshes, [
        { start: 0, count: 6 },
        { start: 6, count: 6 },
      ]);
      assert.equal([...model.meshes[0].indices], [0, 1, 2, 6, 7, 8, 3, 4, 5, 9, 10, 11]);
    },
  );
});

test('attributes are read by corner, point, polygon or for all, and missing ones stay missing', () => {
  const layers = [
    layer('Normal', 'AllSame', ['Normals', [Float64Array.of(0, 0, 1)]]),
    layer('Tangent', 'AllSame', ['Tangents', [Float64Array.of(1, 0, 0)]]),
    layer('Binormal', 'ByPolygon', ['Binormals', [Float64Array.of(0, 1, 0, 0, -1, 0)]]),
    layer(
      'Color',
      'ByVertice',
      ['Colors', [Float64Array.of(1, 0, 0, 1, 0, 1, 0, 0.5)]],
      ['ColorIndex', [Int32Array.of(0, 0, 0, 1, 1, 1)]],
    ),
    layer(
      'UV',
      'ByPolygonVertex',
      ['UV', [Float64Array.of(0.25, 0.5)]],
      ['UVIndex', [Int32Array.of(0, -1, 0, 0, 0, 0)]],
    ),
  ];
  inBothEncodings([node(1, 'a'), geometry(...triangles(2), ...layers)], ONE_MESH, ({ meshes: [mesh], nodes }) => {
    assertClose(mesh.normals.subarray(15), [0, 0, 1]);
    assertClose(mesh.tangents.subarray(8, 16), [1, 0, 0, 1, 1, 0, 0, -1]);
    assertClose(mesh.colors.subarray(8, 16), [1, 0, 0, 1, 0, 1, 0, 0.5]);
    assertClose(mesh.uv0.subarray(0, 4), [0.25, 0.5, 0, 0]);
    assert.is(mesh.uv1, undefined);
    assert.equal(nodes[0].materials, [-1]);
  });
});

test('instances share a mesh unless their geometric transforms differ, and a pivot becomes the origin', () => {
  const nodes = [node(1, 'a'), node(3, 'b'), node(4, 'c', ['RotationPivot', 'Vector3D', 1, 0, 0])];
  inBothEncodings([...nodes, geometry(...triangles(1))], [...ONE_MESH, [3, 0], [4, 0], [2, 3], [2, 4]], (model) => {
    assert.equal(
      model.nodes.map(({ mesh }) => mesh),
      [0, 0, 1],
    );
    assertClose(model.nodes[2].translation, [1, 0, 0]);
    assertClose(model.meshes[1].positions, [-1, 0, 0, 0, 0, 0, -1, 1, 0]);
  });
});

test('ids past 2^53 stay apart, and names keep their quotes, colons and script', () => {
  const [first, second] = [2n ** 62n, 2n ** 62n + 1n];
  const objects = [node(first, 'rig:"頭" {;'), node(second, 'b'), geometry(...triangles(1))];
  inBothEncodings(
    objects,
    [
      [first, 0],
      [second, first],
      [2, second],
    ],
    ({ nodes }) => {
      assert.equal(
        nodes.map(({ name, parent, mesh }) => [name, parent, mesh]),
        [
          ['rig:"頭" {;', -1, undefined],
          ['b', 0, 0],
        ],
      );
    },
  );
});

test('a vertex keeps all of 80 weights', () => {
  const ids = Array.from({ length: 80 }, (_, index) => 100 + index * 2);
  const bones = ids.flatMap((id) => [
    object('Model', id, `bone${id}`, 'LimbNode'),
    object(
      'Deformer',
      id + 1,
      '',
      'Cluster',
      ['Indexes', [Int32Array.of(1, 77)]],
      ['Weights', [Float64Array.of(0.0125, 1)]],
    ),
  ]);
  const links = [
    ...ONE_MESH,
    [3, 2],
    ...ids.flatMap((id) => [
      [id, 0],
      [id + 1, 3],
      [id, id + 1],
    ]),
  ];
  inBothEncodings(
    [node(1, 'a'), geometry(...triangles(1)), object('Deformer', 3, '', 'Skin'), ...bones],
    links,
    (model) => {
      const { offsets, joints, weights } = model.meshes[0].influences;
      assert.equal([...offsets], [0, 0, 80, 80]);
      assertClose(
        weights,
        ids.map(() => 0.0125),
      );
      assert.is(model.nodes[model.nodes[0].skin.joints[joints[79]]].name, 'bone258');
      assert.is(model.nodes[0].skin.trusted, false);
    },
  );
});

const shaped = (offsets) => [
  node(1, 'a', ['GeometricScaling', 'Vector3D', 2, 2, 2]),
  geometry(...triangles(1)),
  object('Deformer', 3, '', 'BlendShape'),
  object('Deformer', 4, 'smile', 'BlendShapeChannel', ['DeformPercent', [50]]),
  object('Geometry', 5, 'smile', 'Shape', ['Indexes', [Int32Array.of(2)]], ['Vertices', [offsets]]),
];
const SHAPE_LINKS = [...ONE_MESH, [3, 2], [4, 3], [5, 4]];

test('a blend shape applies at its saved weight, through the geometric transform', () => {
  inBothEncodings(shaped(Float64Array.of(0, 0, 3)), SHAPE_LINKS, (model) => {
    assert.is(model.meshes[0].blendShapes[0].name, 'smile');
    assertClose(worldPositions(model), [0, 0, 0, 2, 0, 0, 0, 2, 3]);
  });
});

test('a blend shape is not inflated until it is asked for', () => {
  const bytes = encodeBinaryFbx(sections(shaped(new Float64Array(300).fill(1)), SHAPE_LINKS));
  const deflated = bytes.lastIndexOf('Vertices') + 'Vertices'.length + 13;
  const [shape] = decodeFbx(bytes.fill(0xff, deflated, deflated + 8)).meshes[0].blendShapes;
  assert.throws(shape.load, /does not unpack/);
});

test('a texture is found through layers, with its tiling, wrap and the content of a twin video', () => {
  const path = ['RelativeFilename', ['..\\Textures\\skin.png']];
  const settings = properties(
    ['Scaling', 'Vector', 2, 3, 1],
    ['Translation', 'Vector', 0.5, 0, 0],
    ['WrapModeV', 'enum', integer(1)],
  );
  const objects = [
    node(1, 'a'),
    geometry(...triangles(1)),
    object('Material', 3, 'skin', '', properties(['DiffuseColor', 'Color', 1, 0.5, 0], ['Opacity', 'double', 0.25])),
    object('LayeredTexture', 4, '', ''),
    object('Texture', 5, '', '', path, settings),
    object('Video', 6, '', 'Clip', path, ['Content', [new Uint8Array(0)]]),
    object('Video', 7, '', 'Clip', path, ['Content', [Uint8Array.of(1, 2, 3, 4)]]),
  ];
  inBothEncodings(
    objects,
    [...ONE_MESH, [3, 1], [4, 3, 'DiffuseColor'], [5, 4], [6, 5]],
    ({ materials: [material] }) => {
      assert.is(material.alphaMode, 'blend');
      assertClose(material.color, [1, 1, 1, 0.25]);
      assertClose(material.flatColor, [1, 0.21404, 0, 0.25]);
      const { image, uvTransform, wrap } = material.texture;
      assert.equal([image.names, [...image.bytes], wrap], [path[1], [1, 2, 3, 4], ['repeat', 'clamp']]);
      assertClose(uvTransform, [2, 0, 0, 3, 0.5, 0]);
    },
  );
});

test('a model whose every material is invisible is drawn opaque', () => {
  const material = object('Material', 3, '', '', properties(['Opacity', 'double', 0]));
  inBothEncodings([node(1, 'a'), geometry(...triangles(1)), material], [...ONE_MESH, [3, 1]], ({ materials }) => {
    assert.equal([materials[0].alphaMode, materials[0].color[3]], ['unstated', 1]);
  });
});

test('invisible nodes and lower levels of detail are hidden, unless nothing would be left', () => {
  const off = ['Visibility', 'Visibility', 0];
  const hidden = (model) => model.nodes.filter((each) => each.hidden).map(({ name }) => name);
  const objects = [
    node(1, 'off', off),
    node(3, 'child'),
    object('Model', 4, 'levels', 'LodGroup'),
    node(5, 'near'),
    node(6, 'far'),
  ];
  const links = [...ONE_MESH, [3, 1], [4, 0], [5, 4], [6, 4], [2, 5], [2, 6]];
  inBothEncodings([...objects, geometry(...triangles(1))], links, (model) =>
    assert.equal(hidden(model), ['off', 'child', 'far']),
  );
  inBothEncodings([node(1, 'off', off), geometry(...triangles(1))], ONE_MESH, (model) =>
    assert.equal(hidden(model), []),
  );
});

test('version 6100 keeps geometry and shapes in the node, settings among the objects, and textures on polygons', () => {
  const text = `\ufeff; FBX 6.1.0 project file
    FBXHeaderExtension: { FBXVersion: 6100 }
    Objects: {
      Model: "Model::sign", "Mesh" {
        Properties60: { Property: "lean", "Number", "A+N",100 }
        Vertices: 0,0,0,1,0,0 ; a comment: with {marks}"
          ,1,1,0,0,1.0e+000,-0
        PolygonVertexIndex: 0,1,-3,0,2,-4
        LayerElementTexture: 0 { MappingInformationType: "ByPolygon" TextureId: 0,-1 }
        Shape: "lean" { Indexes: 3 Vertices: 0,0,1 }
      }
      Material: "Material::paint", "" {}
      Texture: "Texture::wood", "" { FileName: "C:\\art\\wood.tga" }
      GlobalSettings: { Properties60: { Property: "UnitScaleFactor", "double", "",200 } }
    }
    Connections: {
      Connect: "OO", "Model::sign", "Model::Scene"
      Connect: "OO", "Material::paint", "Model::sign"
      Connect: "OO", "Texture::wood", "Model::sign"
    }`;
  const model = decodeFbx(Buffer.from(text.replaceAll('\n', '\r\n')));
  assert.equal(vectorsOf(bakeModel(model)[0].mesh.positions), [
    [0, 0, 0],
    [2, 0, 0],
    [2, 2, 0],
    [0, 2, 2],
  ]);
  assert.equal(
    model.materials.map(({ name, texture }) => [name, texture?.image.names[0]]),
    [
      ['paint', 'C:\\art\\wood.tga'],
      ['paint', undefined],
    ],
  );
});

test('NURBS surfaces are warned of', () => {
  const codes = [];
  decodeFbx(encodeBinaryFbx(sections([object('Geometry', 2, '', 'NurbsSurface')], [])), (code) => codes.push(code));
  assert.equal(codes, ['nurbs-skipped']);
});

test.run();

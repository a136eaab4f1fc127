# One of everything, from the sample assets that "npm start" generates. Open out/demo/index.html afterwards.
out: ../out/demo

jobs:
  splats:
    splats: ../samples/captures/*.ply
    maxSplats: 20000 # so that fitting it takes seconds, even with no GPU
    budget: 10MB
    outputs:
      vrchat: { look: gaussian } # Quest's usual swatches take a minute more to fit with no GPU
      sog: {}
      png: {}

  painted:
    splats: ../samples/captures/*.ply
    outputs:
      slapsplat: { style: brush }
      png: { background: "#f4efe6" }

  avatars:
    models: ../samples/avatars/*.{fbx,vrm}
    outputs: [portrait, csv, atlas]
    overrides:
      ../samples/avatars/mika.fbx:
        outputs:
          turntable: { width: 480, height: 360 }

  props:
    models: ../samples/avatars/mika.fbx
    maxTriangles: 4000
    mergeMaterials: true
    budget: 10MB
    outputs:
      glb: { for: vrchat }
      dmi: {}
      png: {}

  island:
    worlds: ../samples/Island
    outputs: [png]

  visitor:
    worlds: ../samples/Island
    avatar: ../samples/avatars/mika.fbx
    outputs: [png]

  drawings:
    trails: ../samples/strokes/*.json
    outputs:
      trail: {}
      png: { background: "#14161f" }

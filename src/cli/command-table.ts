/** A command's help. Its code is `commands/<name>.ts`, which is loaded only when it runs. */
export interface CommandHelp {
  usage: string;
  summary: string;
  /** Each flag as cac spells it, and its help. */
  flags?: Record<string, string>;
}

const poolFlags = {
  '--workers <n>': 'Worker threads (default: one for each core)',
  '--memory <size>': 'Memory budget, such as 4GB (default: 60% of what the machine allows)',
  '--timeout <seconds>': 'Fail an asset that takes longer (default: 1800)',
};

const allowFlag = { '--allow <dir>': 'Let inputs read textures and other files from this folder too; may be repeated' };

const buildFlags = {
  ...poolFlags,
  ...allowFlag,
  '--force': 'Rebuild everything, and replace files that vrkiln did not write',
  '--fail-fast': 'Start no more assets once one has failed',
  '--trace <file>': 'Write a Chrome trace',
  '--json': 'Print the report',
};

const memberFlag = { '--member <name>': 'Which asset of a zip, package or scene that holds several' };

const pictureFlags = {
  ...allowFlag,
  ...memberFlag,
  '--avatar <file>': 'A model, prefab or Unity package',
  '--world <file>': 'A Unity scene, prefab or project folder; an avatar stands at its spawn',
  '--width <pixels>': 'The width (default: 960)',
  '--height <pixels>': 'The height (default: 720)',
  '--yaw <degrees>': 'Around the subject; 90 is the front',
  '--pitch <degrees>': 'Above the horizon',
  '--view <side>': 'front, side or back',
  '--eye <x,y,z>': 'Where an exact camera stands',
  '--target <x,y,z>': 'What it looks at',
  '--fov <degrees>': 'Its vertical field of view',
  '--background <colour>': 'transparent, or a colour such as 20242c',
  '--style <style>': 'For splats: gaussian, swatch, brush or obeloid',
  '--frame <what>': 'A portrait: head, bust or body. In a world: avatar or world',
  '--stretch <hinge:factor>': 'Lengthen the bones below a hinge; may be repeated',
  '--material-texture <name=image>': "Replace a material's texture; may be repeated",
  '--pose <pose>': 'relaxed, or a prefab or clip to take the pose from',
  '--up <axis>': "The file's axis that points up, such as y or -z",
  '--facing <axis>': 'The axis that a model faces along',
  '--expression <name>': 'A VRM preset or a blend shape',
  '--set <key=value>': 'Any other job or picture option, such as minOpacity=0.1; may be repeated',
};

export const COMMANDS: CommandHelp[] = [
  {
    usage: 'run <manifest>',
    summary: 'Build every asset that a manifest lists',
    flags: {
      '--out <dir>': "The output folder, in place of the manifest's",
      '--only <glob>': 'Build only the inputs or jobs that match; may be repeated',
      '--dry-run': 'Say what would be built and why',
      '--prune': 'Delete the outputs of inputs that are gone',
      '--forget <dir>': "With --prune: this folder's inputs are gone for good, not offline; may be repeated",
      '--watch': 'Keep building as files change',
      '--shard <i/n>': 'Build one of n stable shares of the assets',
      '--queue <url>': 'Send the work to "vrkiln worker" processes through Redis',
      '--queue-wait <seconds>': 'How long to go on with no worker or no Redis (default: 60)',
      '--root <dir>': 'The shared folder, as this machine mounts it',
      ...buildFlags,
    },
  },
  {
    usage: 'convert <...inputs>',
    summary: 'Convert files with no manifest',
    flags: {
      '--to <outputs>': 'The outputs to make, such as slapsplat,png',
      '--out <dir>': 'The folder that they land in (default: out)',
      '--set <key=value>': 'An option, such as minOpacity=0.1 or slapsplat.sh=true; may be repeated',
      ...buildFlags,
    },
  },
  {
    usage: 'render [input]',
    summary: 'Draw one picture of any input',
    flags: { '-o, --output <file>': 'The PNG, JPEG or WebP to write', ...pictureFlags },
  },
  {
    usage: 'view [input]',
    summary: 'Look around any input in a browser',
    flags: {
      ...pictureFlags,
      '--port <n>': 'The port on 127.0.0.1 (default: a free one)',
      '--no-open': 'Only print the address',
    },
  },
  {
    usage: 'inspect <file>',
    summary: 'Say what a file holds',
    flags: {
      '--set <key=value>': 'A job option, such as place=true; may be repeated',
      ...memberFlag,
      ...allowFlag,
      '--json': 'Print JSON',
    },
  },
  { usage: 'init [dir]', summary: 'Write a commented manifest for what is in a folder' },
  {
    usage: 'resplat2 <capture> <quads> [image] [mesh] [order] [sh]',
    summary: "Stand in for slapsplat's resplat2",
  },
  { usage: 'geotoasset <quads> <image> <mesh> <order>', summary: "Stand in for slapsplat's geotoasset" },
  {
    usage: 'bench [manifest]',
    summary: "Time every codec, or profile a manifest's assets",
    flags: {
      '--filter <text>': 'Only the codecs whose name has this in it; with a manifest, as --only',
      '--json': 'Print the run as JSON, to save as a baseline',
      '--baseline <file>': 'Compare with a saved run, and exit 1 on a slowdown',
      '--html <file>': 'Write the charts',
    },
  },
  {
    usage: 'worker',
    summary: 'Take assets from a queue',
    flags: {
      '--queue <url>': 'The Redis server, such as redis://host:6379',
      '--root <dir>': 'The shared folder, as this machine mounts it; nothing outside it is touched',
      ...poolFlags,
    },
  },
  { usage: 'doctor', summary: 'Check Node, SIMD and the GPU adapter' },
];

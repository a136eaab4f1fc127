import { loadSharp } from '../../../formats/image/sharp.ts';
import { SWATCHES, type Swatch } from './figure.ts';
import { SWATCH_MARGIN, SWATCHES_ACROSS } from './surface.ts';

const SKINS = ['#ffe0cc', '#f3c6a5', '#c98f68', '#fbd5c0', '#8f5f43'];
const CREAM = '#fff6e8';
const INK = '#35223a';

type Palette = Record<'skin' | 'hair' | 'shine' | 'hoodie' | 'trim' | 'scarf' | 'iris', string>;

function paletteOf(seed: number): Palette {
  // Steps of the golden angle keep any run of seeds well apart.
  const color = (hue: number, saturation: number, lightness: number): string =>
    `hsl(${Math.round(hue + seed * 137.5) % 360},${saturation}%,${lightness}%)`;
  return {
    skin: SKINS[seed % SKINS.length],
    hair: color(22, 72, 64),
    shine: color(32, 85, 78),
    hoodie: color(182, 52, 50),
    trim: color(205, 45, 30),
    scarf: color(350, 78, 60),
    iris: color(165, 65, 42),
  };
}

function face({ skin, iris }: Palette): string {
  const half = `
    <ellipse cx="62" cy="58" rx="17" ry="8" fill="#ff7d8c" opacity=".45"/>
    <ellipse cx="41" cy="90" rx="21" ry="24" fill="white"/>
    <ellipse cx="39" cy="89" rx="17" ry="22" fill="${iris}"/>
    <ellipse cx="39" cy="95" rx="12" ry="15" fill="${INK}"/>
    <ellipse cx="39" cy="74" rx="9" ry="4" fill="white" opacity=".45"/>
    <path d="M20 98Q26 116 43 115Q58 113 63 98L69 103" fill="none" stroke="${INK}" stroke-width="5"/>
    <path d="M0 55Q7 43 15 54" fill="none" stroke="${INK}" stroke-width="2.5"/>`;
  const glints = [-33, 45].map((x) => `<circle cx="${x}" cy="100" r="6" fill="white"/>`).join('');
  // The head's girth is stretched over the texture's width.
  return `<rect width="100" height="100" fill="${skin}"/>
    <g transform="translate(50) scale(.16 .5)" stroke-linecap="round" stroke-linejoin="round">
      ${half}<g transform="scale(-1 1)">${half}</g>${glints}<ellipse cy="64" rx="3" ry="2" fill="#d9777f"/>
    </g>`;
}

/** In each swatch x runs around the part, with its front at 50, and y along it. Both go from 0 to 100. */
function swatches({ skin, hair, shine, hoodie, trim, scarf }: Palette): Record<Swatch, string> {
  const band = (fill: string, from = -10, to = 110): string =>
    `<rect x="-10" width="120" y="${from}" height="${to - from}" fill="${fill}"/>`;
  const stripes = (fill: string, starts: number[], width: number): string =>
    starts.map((start) => band(fill, start, start + width)).join('');
  const paw = [
    [-5, 9],
    [0, 13],
    [5, 9],
  ]
    .map(([x, y]) => `<ellipse cx="${x}" cy="${y}" rx="1.9" ry="3.6"/>`)
    .join('');
  return {
    hair: band(hair) + band(shine, 72, 78),
    ear: `${band(hair)}${band(CREAM, 88)}<path d="M37 25H63L58 80H42Z" fill="#ffb3c1"/>`,
    hoodie: `${band(hoodie)}${band(trim, -10, 12)}${band(CREAM, 12, 15)}
      <g transform="translate(49 36)" fill="${CREAM}"><ellipse rx="4.6" ry="6.5"/>${paw}</g>`,
    sleeve: band(hoodie) + stripes(CREAM, [45, 60], 7) + band(trim, 86),
    skin: band(skin),
    leg: band(skin) + band(CREAM, -10, 58) + stripes(scarf, [34, 44, 54], 5),
    boot: band(trim) + band(CREAM, -10, 14),
    scarf: band(scarf) + stripes(CREAM, [18, 74], 8),
    tail: band(hair) + stripes(shine, [25, 45], 9) + band(CREAM, 74),
  };
}

function outfit(palette: Palette): string {
  const drawings = swatches(palette);
  const side = 100 / SWATCHES_ACROSS;
  const margin = (100 * SWATCH_MARGIN) / (1 - 2 * SWATCH_MARGIN);
  const viewBox = `${-margin} ${-margin} ${100 + 2 * margin} ${100 + 2 * margin}`;
  return SWATCHES.map((name, index) => {
    const place = `x="${(index % SWATCHES_ACROSS) * side}" y="${Math.floor(index / SWATCHES_ACROSS) * side}"`;
    return `<svg ${place} width="${side}" height="${side}" viewBox="${viewBox}">${drawings[name]}</svg>`;
  }).join('');
}

/** A mesh's texture as a PNG. It is drawn with y up, as UVs run. */
export async function paintTexture(mesh: string, size: number, seed: number): Promise<Buffer> {
  const sharp = loadSharp();
  const drawing = (mesh === 'Face' ? face : outfit)(paletteOf(seed));
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${size}" height="${size}" viewBox="0 0 100 100">
    <g transform="matrix(1 0 0 -1 0 100)">${drawing}</g></svg>`;
  return sharp(Buffer.from(svg)).removeAlpha().png({ compressionLevel: 3 }).toBuffer();
}

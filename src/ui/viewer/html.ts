import styles from './page/page.css';

const AXES = ['x', 'y', 'z'];

/** Three number fields, named as in `translate.0`. */
const vectorFields = (name: string, label: string): string =>
  `<div class="row"><span>${label}</span>${AXES.map(
    (axis, index) =>
      `<input type="number" step="any" class="${axis}" name="${name}.${index}" aria-label="${label} ${axis}">`,
  ).join('')}</div>`;

const turnFields = AXES.map(
  (axis, index) => `<div class="row turn"><span>Turn ${axis}</span>
    <input type="range" min="-180" max="180" step="0.5" name="rotate.${index}" aria-label="Turn ${axis} slider">
    <input type="number" step="any" class="${axis}" name="rotate.${index}" aria-label="Turn ${axis}"></div>`,
).join('');

const handles = AXES.map(
  (
    axis,
    index,
  ) => `<i class="${axis}" data-drags="translate" data-axis="${index}" title="Move along ${axis}">${axis}</i>
  <i class="${axis} face" data-drags="min" data-axis="${index}" title="Crop min ${axis}"></i>
  <i class="${axis} face" data-drags="max" data-axis="${index}" title="Crop max ${axis}"></i>`,
).join('');

/** The page holds no text of the user's: its script puts that in as text. */
export const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>vrkiln</title>
<link rel="icon" href="data:,">
<style>${styles}</style>
<canvas aria-label="The scene" aria-busy="true" tabindex="0"></canvas>
<aside id="bar">
  <p id="help"><span><b>Drag</b> <span id="drag">orbit</span></span> <span><b>Right drag</b> pan</span>
    <span><b>Wheel</b> zoom</span> <span><b>Double click</b> pivot</span> <span><b>W A S D</b> walk</span>
    <span><b>Space</b> up</span> <span><b>Shift</b> down</span> <span><b>R</b> reset</span> <span><b>Esc</b> quit</span></p>
  <p id="legend" hidden>Grid: <span id="step"></span> m. Figure: 1.7 m. Axes: <b class="x">x</b> <b class="y">y</b> <b class="z">z</b>. Pictures leave these out.</p>
  <nav>
    <button id="reset">Reset</button>
    <button id="guides" aria-pressed="false">Grid</button>
    <button id="adjust" aria-pressed="false" hidden>Adjust</button>
    <select id="look" aria-label="Look" hidden></select>
    <button id="show-help" aria-pressed="true">Help</button>
    <span id="command"><output aria-label="The command that draws this picture" aria-live="off"></output><button data-copies="output">Copy</button></span>
  </nav>
</aside>
<aside id="handles" hidden>${handles}</aside>
<aside id="workbench" hidden>
  <form>
    <div class="actions"><button type="button" id="flip">Flip</button><button type="button" id="stand">Stand on the floor</button><button type="button" id="undo">Start again</button></div>
    ${turnFields}
    ${vectorFields('translate', 'Move')}
    <div class="row"><span>Scale</span><input type="number" step="any" min="0" name="scale" aria-label="Scale">
      <span class="right">Height, m</span><input type="number" step="any" min="0" name="height" aria-label="Height in metres"></div>
    <label><input type="checkbox" name="crops"> Crop to a box</label>
    <div id="crop" hidden>${vectorFields('min', 'From')}${vectorFields('max', 'To')}</div>
  </form>
  <button data-copies="#override">Copy the override</button>
  <pre id="override" aria-label="The override for the manifest"></pre>
</aside>
<p role="status">Loading…</p>
<script type="module" src="viewer.js"></script>
</html>
`;

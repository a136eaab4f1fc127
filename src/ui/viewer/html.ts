import styles from './page/page.css';

/** The page holds no text of the user's: its script sets the title. */
export const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>vrkiln</title>
<link rel="icon" href="data:,">
<style>${styles}</style>
<canvas aria-label="The scene" aria-busy="true"></canvas>
<aside>
  <p><b>Drag</b> orbit <b>Wheel</b> zoom <b>W A S D</b> walk <b>Space</b> up <b>Shift</b> down <b>R</b> reset <b>Esc</b> quit</p>
  <output></output>
</aside>
<p role="status">Loading…</p>
<script type="module" src="viewer.js"></script>
</html>
`;

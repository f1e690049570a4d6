/** Draws the Marketplace icon, `media/icon.png`. Run it with `npx tsx tools/pictures/icon.mts`. */
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { findChromium } from '../../test/editor/support/install';
import { ROOT } from '../../test/support/build';
import { createScratch } from '../../test/support/scratch';

const SIZE = 256;
const [X, Y, RADIUS] = [128, 146, 82];

/** The dial runs over 240 degrees, from 0 at the lower left to 1 at the lower right. */
function pointAt(share: number, radius = RADIUS) {
  const angle = ((150 + 240 * share) * Math.PI) / 180;
  return `${X + radius * Math.cos(angle)} ${Y + radius * Math.sin(angle)}`;
}

const arc = (from: number, to: number, colour: string) =>
  `<path d="M${pointAt(from)}A${RADIUS} ${RADIUS} 0 0 1 ${pointAt(to)}" stroke="${colour}" stroke-width="26"/>`;

const picture = `<svg width="${SIZE}" height="${SIZE}" fill="none" style="position:absolute;inset:0">
  <rect width="${SIZE}" height="${SIZE}" rx="52" fill="#1b2433"/>
  ${arc(0, 0.66, '#3d9be9')}${arc(0.675, 0.82, '#46546b')}${arc(0.835, 1, '#e6a23a')}
  <path d="M${X} ${Y}L${pointAt(0.667, 52)}" stroke="#fff" stroke-width="13" stroke-linecap="round"/>
  <circle cx="${X}" cy="${Y}" r="17" fill="#fff"/>
</svg>`;

const scratch = createScratch();
const browser = await chromium.launch({ executablePath: findChromium(), env: scratch.env });
try {
  const page = await browser.newPage({ viewport: { width: SIZE, height: SIZE } });
  await page.setContent(picture);
  await page.screenshot({ path: join(ROOT, 'media/icon.png'), omitBackground: true });
} finally {
  await browser.close();
  scratch.dispose();
}

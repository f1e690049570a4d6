/** Takes the README's pictures of the generated demo. Run it with `npx tsx tools/pictures/readme.mts`. */
import { join } from 'node:path';
import { Dashboard } from '../../test/editor/support/dashboard';
import { launchEditor } from '../../test/editor/support/launch';
import { ROOT } from '../../test/support/build';
import { createScratch, writeWithFolders } from '../../test/support/scratch';
import { serverLog } from '../demo/content';
import { writeDemo } from '../demo/demo';

const VIEWPORT = { width: 1160, height: 856 };
const MARGIN = 16;
// Closer to what desktops show than a server's default font. Without Inter installed, the default stays.
const FONTS = `<fontconfig>
  <include>/etc/fonts/fonts.conf</include>
  <match><edit name="family" mode="prepend" binding="strong"><string>Inter</string></edit></match>
</fontconfig>`;

const pathOf = (name: string) => join(ROOT, 'media', 'readme', `${name}.png`);

const scratch = createScratch();
scratch.env.FONTCONFIG_FILE = writeWithFolders(join(scratch.root, 'fonts.conf'), FONTS);
const demo = writeDemo(scratch, { now: Date.now() - 17 * 60_000 });
// Something that has not been sent yet, so that the gauge has an estimated part.
demo.live.main.prompt(`The checkout fails with this log:\n${serverLog(demo.live.random, ['cart', 'order'], 260)}`);
demo.live.save(demo.config);

const settings = { 'window.commandCenter': false, 'workbench.layoutControl.enabled': false };
const editor = await launchEditor(scratch, {
  folders: [demo.workspace],
  viewport: VIEWPORT,
  deviceScaleFactor: 2,
  settings,
});
try {
  const { page, status } = editor;
  await editor.runCommand('notifications.toggleDoNotDisturbMode');
  await page.keyboard.press('Control+B');
  await page.addStyleTag({
    content: '.letterpress, [id="status.workbench.keyboardLayout"] { display: none !important }',
  });

  const tooltip = await (await status.hover()).boundingBox();
  if (!tooltip) throw new Error('The tooltip is not on screen.');
  const [left, top] = [tooltip.x - MARGIN, tooltip.y - MARGIN];
  const clip = { x: left, y: top, width: VIEWPORT.width - left, height: VIEWPORT.height - top };
  await page.screenshot({ path: pathOf('tooltip'), clip });

  const dashboard = await Dashboard.open(editor);
  await dashboard.settled('now');
  await dashboard.frame.locator('canvas').waitFor();
  await page.screenshot({ path: pathOf('dashboard') });
} finally {
  await editor.close();
  scratch.dispose();
}

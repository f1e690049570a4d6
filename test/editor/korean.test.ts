import { expect } from 'vitest';
import { writeDemo } from '../../tools/demo/demo';
import { Dashboard } from './support/dashboard';
import { test } from './support/fixtures';

test('the gauge and the dashboard speak Korean, in Restricted Mode too', async ({ openEditor, scratch }) => {
  const { workspace } = writeDemo(scratch, { days: 2 });
  const editor = await openEditor({ folders: [workspace], locale: 'ko', untrusted: true });
  await editor.status.waitFor(/\dk \d+% · 캐시 \d+m/);
  await expect.poll(() => editor.status.tooltip()).toContain('지금 전송');

  const dashboard = await Dashboard.open(editor);
  await expect.poll(() => dashboard.text()).toContain('가격표');
  await editor.status.hover();
  await editor.screenshot('gauge/korean');
});

import { join } from 'node:path';
import { expect } from 'vitest';
import { VIEWS } from '../../src/core/dashboard/views';
import { SavedTranscript } from '../support/gauge';
import { writeWithFolders } from '../support/scratch';
import { Transcript, toolUse } from '../support/transcript';
import { Dashboard } from './support/dashboard';
import { test } from './support/fixtures';

const MARKUP = '<img src=x onerror=alert(1)>[go](command:noop)';
const HOSTILE = `${MARKUP}\u001b[31m\u202e`;
const SHOWN = `${MARKUP}\u241b[31m\ufffd`;

/** With the same text in its title, prompt, tool's name, path, model and subagent's name. */
function writeHostile({ config, workspace }) {
  const transcript = new SavedTranscript(config, { cwd: workspace, model: HOSTILE, now: Date.now() - 600_000 });
  transcript.title(HOSTILE).prompt(HOSTILE);
  const output = 'a long line of output\n'.repeat(1500);
  for (let step = 0; step < 6; step++) {
    const call = toolUse(`t${step}`, step % 2 ? HOSTILE : 'Read', { file_path: join(workspace, HOSTILE) });
    const read = step && 10_000 + step * 10_000;
    transcript
      .wait(30)
      .reply([call], { read, write: step ? 10_000 : 20_000, output: 20 })
      .result(`t${step}`, output);
  }
  transcript.reply('Done.', { read: 70_000, write: 10_000, output: 5 });
  const agent = join(transcript.path.replace(/\.jsonl$/, ''), 'subagents/agent-a1');
  const own = new Transcript({ name: 'a', agentId: 'a1', model: HOSTILE, now: transcript.now });
  writeWithFolders(`${agent}.jsonl`, own.prompt(HOSTILE).reply('Done.', { write: 9000, output: 5 }).toString());
  writeWithFolders(`${agent}.meta.json`, JSON.stringify({ description: HOSTILE }));
  return transcript.save();
}

test('the dashboard starts empty, keeps transcript text as text, and never prices the unknown', async ({
  openEditor,
  scratch,
}) => {
  const editor = await openEditor();
  const dashboard = await Dashboard.open(editor);
  const { frame } = dashboard;
  await expect.poll(() => dashboard.text()).toContain('No conversation to show');
  expect(await dashboard.axe()).toEqual([]);
  await dashboard.button('Browse past conversations').click();
  await expect.poll(() => dashboard.text()).toContain('No history yet');

  const transcript = writeHostile(scratch);
  await dashboard.show('now');
  await expect.poll(() => dashboard.title()).toBe(SHOWN);
  expect(await dashboard.stat('Session cost')).toBe('price unknown');
  for (const view of VIEWS) {
    await dashboard.show(view);
    if (view === 'history') await dashboard.button('Conversation').click();
    if (view === 'timeline') await frame.getByRole('slider').press('Home');
    const page = frame.locator('#view');
    if (view === 'explain') await expect.poll(() => page.textContent()).toContain('Other models');
    else if (view !== 'now') await expect.poll(() => page.textContent(), { message: view }).toContain(MARKUP);
    const html = await frame.locator('#dashboard').innerHTML();
    expect(
      [...html].filter((letter) => '\u001b\u202e'.includes(letter)),
      view,
    ).toEqual([]);
    expect(await frame.locator('#dashboard :is(img, a, script)').count(), view).toBe(0);
    if (view === 'explain') expect(await page.textContent()).not.toContain('onerror');
    // The price list can still quote a switch to a model whose price is known.
    else if (view !== 'now') expect(await page.textContent(), view).not.toMatch(/\$\d/);
    expect(await dashboard.axe(), view).toEqual([]);
  }

  await dashboard.show('context');
  await dashboard.table('Heaviest files').getByRole('button').click();
  const toast = await editor.notifications.waitFor('is not a file on this machine');
  expect(toast.links).toEqual([]);
  expect(toast.message.replaceAll('\u2060', '')).toContain(SHOWN);
  const tooltip = await editor.status.hover();
  expect((await tooltip.innerText()).replaceAll('\u00a0', ' ')).toContain(SHOWN);
  expect(await tooltip.locator('img, a[data-href*=noop]').count()).toBe(0);
  await editor.status.unhover();

  const policy = await frame.locator('meta[http-equiv=Content-Security-Policy]').getAttribute('content');
  expect(policy).toMatch(/^default-src 'none';/);
  await expect(frame.evaluate("document.createElement('p').innerHTML = '<b>'")).rejects.toThrow('TrustedHTML');

  // A costly miss, whose Details button leads to the table of misses.
  await editor.notifications.clear();
  Object.assign(transcript, { model: 'claude-opus-5-6', now: Date.now() });
  transcript.turn(150_000).wait(1).prompt('More').reply('Done.', { write: 151_000, output: 10 }).save();
  await editor.notifications.click('Details');
  await dashboard.settled('cost');
  expect((await dashboard.rows('Cache misses'))[0]['Tokens rewritten']).toBe('149,990');
  expect(await frame.locator('[data-total]').innerText()).toMatch(
    /^\$[\d.]+\+ · 8 of 10 requests have no known price$/,
  );
});

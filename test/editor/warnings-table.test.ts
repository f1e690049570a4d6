import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { runningClients } from '../../src/sessions/running';
import {
  age,
  blackPng,
  grow,
  growInTerminal,
  install,
  LONG_TEXT,
  MANAGED,
  namedLogs,
  OPUS,
  pick,
  questionsAsked,
  scriptLarge,
  withImage,
} from '../client/guard/support';
import { ROOT } from '../support/build';
import { PanelClient } from '../support/client-panel';
import { TerminalClient } from '../support/client-terminal';
import { createScratch } from '../support/scratch';
import { StandIn } from '../support/stand-in';
import { until, untilText } from '../support/wait';
import { launchEditor } from './support/launch';

const SURFACES = ['terminal', 'managed terminal', 'panel', 'managed panel'];
const THRESHOLD_USD = 0.3;

/** Who warns, without the guard and with it: in a terminal, and in the panel. `nobody` must be among the manual's limits. */
const TABLE = {
  'Pasted text': { terminal: ['editor', 'guard'], panel: ['nobody', 'guard'] },
  'A pasted image': { terminal: ['editor', 'guard'], panel: ['nobody', 'guard'] },
  'A file named with `@`': { terminal: ['nobody', 'guard'], panel: ['nobody', 'guard'] },
  'Typed `/model`': { terminal: ['editor', 'guard'], panel: ['editor', 'guard'] },
  'The `/model` picker': { terminal: ['editor', 'guard'], panel: ['editor', 'guard'] },
  'Alt+P': { terminal: ['editor', 'guard'] },
  'Alt+P with `s`': { terminal: ['nobody', 'guard'] },
  'A resume with `--model`': { terminal: ['editor', 'guard'], panel: ['editor', 'guard'] },
  '`/resume` on another model': { terminal: ['editor', 'guard'] },
  'Typed `/effort`': { terminal: ['editor', 'guard'], panel: ['editor', 'guard'] },
  'The effort control': { terminal: ['editor', 'editor'], panel: ['editor', 'guard'] },
  'A send on a cold cache': { terminal: ['editor', 'guard'], panel: ['editor', 'guard'] },
};

const png = blackPng(1000, 1000);

/** Each takes a conversation of 300k tokens to just before the send, and returns what is then sent. */
const IN_TERMINAL = {
  async 'Pasted text'({ grown, editor }) {
    const terminal = await grown();
    await editor.writeClipboard(LONG_TEXT);
    await terminal.pasteClipboard();
    await terminal.waitFor('Pasted text');
  },
  async 'A pasted image'({ grown, scratch }) {
    const terminal = await grown();
    terminal.paste(scratch.write('shot.png', png));
    await terminal.waitFor('[Image #');
  },
  'A file named with `@`': ({ grown, scratch }) => grown().then(() => `${namedLogs(scratch)} Why?`),
  async 'Typed `/model`'({ grown, confirm }) {
    await (await grown()).submit('/model fable');
    await confirm('Set model to');
  },
  async 'The `/model` picker'({ grown, confirm }) {
    const terminal = await grown();
    await terminal.submit('/model');
    await pick(terminal, 'Fable', 's');
    await confirm('Set model to');
  },
  async 'Alt+P'({ grown }, key = 'Enter') {
    const terminal = await grown();
    terminal.press('M-p');
    await pick(terminal, 'Fable', key);
    await terminal.waitFor('Model set to');
  },
  'Alt+P with `s`': (cell) => IN_TERMINAL['Alt+P'](cell, 's'),
  'A resume with `--model`': async ({ earlier, open }) =>
    void (await open(['--resume', await earlier(), '--model', 'fable'])),
  async '`/resume` on another model'({ earlier, open }) {
    const id = await earlier();
    const terminal = await open(['--model', 'fable']);
    await terminal.submit(`/resume ${id}`);
    await terminal.waitFor('Grown.');
  },
  async 'Typed `/effort`'({ grown, confirm }) {
    await (await grown()).submit('/effort low');
    await confirm('Set effort level');
  },
  async 'The effort control'({ grown }) {
    const terminal = await grown();
    terminal.press('M-p');
    await terminal.waitFor('Select model');
    terminal.press('Left');
    await terminal.waitFor('Medium effort');
    await pick(terminal, 'Opus 5 ');
  },
  'A send on a cold cache': async ({ earlier, open }) => void (await open(['--resume', await earlier({ cold: true })])),
};

const IN_PANEL = {
  'Pasted text': ({ grown }) => grown().then(() => LONG_TEXT),
  'A pasted image': ({ grown }) => grown().then(() => withImage('What is this?', png)),
  'A file named with `@`': IN_TERMINAL['A file named with `@`'],
  'Typed `/model`': async ({ grown }) => void (await (await grown()).prompt('/model fable')),
  'The `/model` picker': async ({ grown }) => void (await (await grown()).choose({ model: 'fable' })),
  'A resume with `--model`': IN_TERMINAL['A resume with `--model`'],
  'Typed `/effort`': async ({ grown }) => void (await (await grown()).prompt('/effort low')),
  'The effort control': async ({ grown }) => void (await (await grown()).choose({ effortLevel: 'low' })),
  'A send on a cold cache': IN_TERMINAL['A send on a cold cache'],
};

/** The panel's user says yes to every question. */
async function openPanel(sandbox, options) {
  const panel = new PanelClient(sandbox, options);
  onTestFinished(() => panel.close());
  const sayYes = async () => {
    const { input, choose } = await panel.permissionRequest();
    choose(input.questions[0].options[0].label);
    await sayYes();
  };
  sayYes().catch(() => {});
  await panel.control({ subtype: 'initialize' });
  return panel;
}

async function openTerminal(sandbox, options, editor) {
  if (editor) {
    const terminal = await editor.startClaude(sandbox.api, options);
    onTestFinished(() => terminal.submit('/exit'));
    return terminal;
  }
  const terminal = new TerminalClient(sandbox, options);
  onTestFinished(() => terminal.close());
  return terminal.ready();
}

describe.each([
  ['without the guard', 0],
  ['with the guard', 1],
])('%s', (_, column) => {
  const scratch = createScratch();
  let editor;
  beforeAll(async () => {
    if (column) install(scratch, { thresholdUsd: THRESHOLD_USD });
    const settings = {
      'contextGauge.warnAboveUsd': THRESHOLD_USD,
      'contextGauge.mutedWarnings': ['payback', 'nearLimit'],
    };
    editor = await launchEditor(scratch, { settings, viewport: { width: 1400, height: 1500 } });
  });
  afterAll(async () => {
    await editor?.close();
    scratch.dispose();
  });

  const cells = Object.entries(TABLE).flatMap(([action, row]) =>
    SURFACES.flatMap((surface) => {
      const who = row[surface.replace('managed ', '')]?.[column];
      return who ? [[action, surface, who]] : [];
    }),
  );

  test.for(cells)('%s, %s: %s warns', async ([action, surface, who]) => {
    await until('the last client to end', () => !runningClients(scratch.config).length);
    rmSync(join(scratch.config, 'settings.json'), { force: true });
    const api = await StandIn.start();
    onTestFinished(() => api.close());
    scriptLarge(api);
    api.defaults.turn = { blocks: ['Answered.'], usage: { read: 300_000, write1h: 11_000 } };
    const sandbox = { scratch, api };
    const inPanel = surface.endsWith('panel');
    let client;
    let pricedDialogs = 0;
    const cell = {
      editor,
      scratch,
      async open(args) {
        const options = { ...OPUS, args: [...args, ...(surface.startsWith('managed') ? MANAGED : [])] };
        // Only a paste needs the editor's own terminal.
        client = await (inPanel ? openPanel : openTerminal)(sandbox, options, action === 'Pasted text' && editor);
        return client;
      },
      async grown() {
        await (inPanel ? grow : growInTerminal)(await cell.open(OPUS.args));
        await editor.status.waitFor(/^300k/);
        return client;
      },
      async earlier({ cold = false } = {}) {
        const panel = await grow(new PanelClient(sandbox, OPUS));
        await panel.close();
        if (cold) age(await panel.transcript());
        return panel.sessionId;
      },
      /** Says yes to each dialog in the terminal until this shows. */
      async confirm(done) {
        for (;;) {
          const screen = await client.waitFor(new RegExp(`❯ 1\\. (Yes|Send)|${done}`));
          const label = /❯ 1\. (Yes|Send)/.exec(screen)?.[1];
          if (!label) return;
          if (label === 'Send' || /rewrites 300k tokens: \$/.test(screen)) pricedDialogs++;
          await pick(client, label);
        }
      },
    };

    const prompt = (await (inPanel ? IN_PANEL : IN_TERMINAL)[action](cell)) ?? 'Go on';
    const [{ sessionId }] = runningClients(scratch.config);
    // What the editor can see, it decides on before the send.
    const decision = new RegExp(`Notifying in ${sessionId}|in ${sessionId}: .*left to the guard`);
    if (TABLE[action][inPanel ? 'panel' : 'terminal'][0] === 'editor') await untilText(editor.log, decision);
    if (who === 'editor') await editor.notifications.waitFor(/\$[134]\.\d\d/);
    expect(api.requests()).toHaveLength(2);
    if (inPanel) await client.prompt(prompt);
    else await client.submit(prompt).then(() => cell.confirm('Answered\\.'));
    await editor.status.waitFor(/^311k/);

    const warnings = {
      editor: editor.log().split(`Notifying in ${sessionId}`).length - 1,
      guard: inPanel ? questionsAsked(client) : pricedDialogs,
    };
    expect(warnings).toEqual({ editor: Number(who === 'editor'), guard: Number(who === 'guard') });
    if (who === 'nobody')
      expect(readFileSync(join(ROOT, 'docs/warnings.md'), 'utf8').split('## Limits')[1]).toContain(action);
    await editor.notifications.clear();
  });
});

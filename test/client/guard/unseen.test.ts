import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { terminalTest, test } from '../../support/client-fixtures';
import { toolUse } from '../../support/stand-in';
import { until } from '../../support/wait';
import { factsOf, grow, install, LONG_TEXT, OPUS, pick, question, scriptLarge, writePlugin } from './support';

const SESSION = '11111111-2222-4333-8444-555555555555';
const CLIENT = { ...OPUS, args: [...OPUS.args, '--session-id', SESSION] };

/** What the model sees of every request, whatever its kind. The list of requests is emptied. */
const seenBy = (api) =>
  api.received
    .splice(0)
    .map(({ kind, body: { model, system, tools, messages } }) => ({ kind, model, system, tools, messages }));

test('over the panel protocol, requests are the same with and without the guard', async ({ api, claude, scratch }) => {
  const file = scratch.write('notes.txt', 'notes');
  const options = ['Red', 'Blue'].map((label) => ({ label, description: label }));
  const asks = toolUse('AskUserQuestion', {
    questions: [{ question: 'Which?', header: 'Colour', options, multiSelect: false }],
  });
  const reads = toolUse('Read', { file_path: file });

  async function converse(guarded) {
    scriptLarge(api);
    api.script({ blocks: [reads], usage: { read: 300_000 } }, { blocks: [asks], usage: { read: 300_000 } });
    const panel = await grow(claude.panel(CLIENT));
    const answer = async (label) => guarded && (await question(panel)).choose(label);
    if (guarded) {
      panel.send(`Never sent. ${LONG_TEXT}`);
      await answer('Keep editing');
      await panel.result();
    }
    panel.send(LONG_TEXT);
    await answer('Send');
    (await question(panel)).choose('Blue');
    await panel.result();
    const switched = panel.control({ subtype: 'set_model', model: 'sonnet' });
    await answer('Switch');
    await switched;
    for (const prompt of ['On Sonnet', '/effort low', '/model haiku', '/compact', 'After compaction'])
      await panel.prompt(prompt);
    await panel.close();
    rmSync(join(scratch.config, 'projects'), { recursive: true });
    return seenBy(api);
  }

  const without = await converse(false);
  install(scratch);
  const guarded = await converse(true);

  expect(guarded.length).toBe(8);
  expect(guarded).toEqual(without);
});

terminalTest(
  'in a terminal, requests are the same, and live files do not reload the guard',
  async ({ api, claude, scratch }) => {
    const log = join(scratch.root, 'debug.log');
    const loadsOf = (plugin) =>
      readFileSync(log, 'utf8').match(new RegExp(`hooks module ${plugin}@skills-dir (re)?loaded`, 'g')).length;
    const witness = writePlugin(scratch, 'witness', "on('session.start', (_, event, next) => next(event))");

    async function converse(guarded) {
      scriptLarge(api);
      const terminal = await claude.terminal({ ...CLIENT, args: [...CLIENT.args, '--debug-file', log] });
      await terminal.submit('Hello');
      await terminal.waitFor(/OK\.[\s\S]*done/);
      await terminal.submit('Read the whole project');
      await terminal.waitFor(/Grown\.[\s\S]*done/);
      if (guarded) await until('the facts', () => factsOf(scratch, SESSION)?.cache);
      // The client reloads changed plugins, and announces changed skills in the next request. This change comes last.
      const loads = loadsOf('witness');
      appendFileSync(join(witness, 'hooks/register.js'), '\n// Changed');
      await until('the other plugin to be reloaded', () => loadsOf('witness') > loads);
      terminal.paste(LONG_TEXT);
      await terminal.waitFor('Pasted text');
      await terminal.submit('Why?');
      if (guarded) {
        await terminal.waitFor('Keep editing');
        await pick(terminal, 'Send');
      }
      await terminal.waitFor('Answered.');
      await terminal.close();
      rmSync(join(scratch.config, 'projects'), { recursive: true });
      return seenBy(api).filter(({ kind }) => kind === 'turn');
    }

    const without = await converse(false);
    install(scratch);
    const guarded = await converse(true);

    expect(guarded.length).toBe(3);
    expect(guarded).toEqual(without);
    expect(loadsOf('context-gauge')).toBe(1);
  },
);

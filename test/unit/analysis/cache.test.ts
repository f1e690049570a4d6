import { describe, expect, test } from 'vitest';
import { image, START } from '../../support/transcript';
import { Talk } from './talk';

const images = (count) => Array(count).fill(image(28, 28));
const loadTool = (talk) => talk.call(['ToolSearch', [{ type: 'tool_reference', tool_name: 'WebFetch' }]]);
const resume = (talk) => talk.reply('No response requested.', { model: '<synthetic>' }).say();
const switchTo = (talk, name) => talk.command('model', `Set model to \`${name}\``);

describe('lifetime', () => {
  test.for([
    ['1h', 3600],
    ['5m', 300],
  ])('the %s tier runs from the start of the last request', ([ttl, seconds]) => {
    const talk = new Talk({ ttl }).say('Start.', 100_000).wait(40).answer();
    const expiresAt = START + seconds * 1000;
    expect(talk.wait(seconds - 40).outlook()).toMatchObject({ state: 'warm', expiresAt, readTokens: 100_000 });
    expect(talk.wait(1).outlook()).toMatchObject({ state: 'cold', cause: 'expiry', rewriteTokens: 100_000 });
  });

  test('a request on its way renews it, unless it fails', () => {
    const talk = Talk.from(100_000).wait(3000).say().sending().wait(1000);
    expect(talk.outlook().state).toBe('warm');
    expect(talk.add({ type: 'system', subtype: 'api_error' }).outlook().state).toBe('cold');
  });

  test('a recap renews a warm cache, and does not bring back a cold one', () => {
    const recapAt = (seconds) =>
      Talk.from(100_000, { ttl: '5m' }).wait(seconds).add({ type: 'system', subtype: 'away_summary' }).wait(200);
    expect([recapAt(180).outlook().state, recapAt(400).outlook().state]).toEqual(['warm', 'cold']);
  });

  test('what other conversations keep warm is not counted as rewritten, and not counted on either', () => {
    const talk = new Talk().say('Start.', 100_000).answer({ read: 15_000 }).wait(4000);
    expect(talk.outlook()).toMatchObject({ rewriteTokens: 85_000, readTokens: 0 });
    const copied = new Talk().say('Start.', 100_000).answer({ read: 90_000 }).wait(4000);
    expect(copied.outlook().rewriteTokens).toBe(100_000);
  });
});

describe('set-up', () => {
  test('a typed /model makes it cold, and a switch back warm', () => {
    const talk = switchTo(Talk.from(100_000), 'Sonnet 5.6');
    expect(talk.outlook()).toMatchObject({ state: 'cold', cause: 'model', rewriteTokens: 100_000 });
    expect(switchTo(talk, 'Opus 5.6').outlook()).toMatchObject({ state: 'warm', rewriteTokens: 0 });
  });

  test("a switch back finds the older prefix, whatever the other model's own effort was", () => {
    const talk = new Talk({ model: 'claude-opus-4-8' }).say('Start.', 100_000).answer({ fields: { effort: 'high' } });
    talk.say('More.', 9900).answer({ model: 'claude-sonnet-5-6', read: 0, fields: { effort: 'medium' } });
    expect(talk.quote({ kind: 'switchModel', model: 'claude-opus-4-8' }).rewriteTokens).toBe(10_000);
    expect(switchTo(talk, 'Opus 4.8').outlook()).toMatchObject({ state: 'warm', rewriteTokens: 10_000 });
  });

  test.for([
    ['claude-opus-4-8', 'cold'],
    ['claude-opus-5-6', 'warm'],
    ['us.anthropic.claude-opus-5-6', 'cold'],
  ])('an effort change on %s leaves it %s', ([model, state]) => {
    expect(Talk.from(100_000, { model }).command('effort', 'Set effort level to low').outlook().state).toBe(state);
  });

  test('typing the effort in use, or auto when none was chosen, changes nothing', () => {
    const talk = Talk.from(100_000, { model: 'claude-opus-4-8' }).command('effort', 'Effort level set to auto');
    expect(talk.outlook().state).toBe('warm');
    talk.command('effort', 'Set effort level to low').say().answer({ read: 0 });
    expect(talk.command('effort', 'Set effort level to low').outlook().state).toBe('warm');
    expect(talk.command('effort', 'Effort level set to auto').outlook().cause).toBe('effort');
  });

  test('fast mode breaks it only the first time', () => {
    const talk = Talk.from(100_000).command('fast', '↯ Fast mode ON · $8/$40 per Mtok');
    expect(talk.outlook().cause).toBe('fast');
    talk.say().answer({ read: 0, speed: 'fast' }).command('fast', 'Fast mode OFF').say().answer();
    expect(talk.command('fast', '↯ Fast mode ON').outlook().state).toBe('warm');
  });

  test('an upgrade breaks it', () => {
    const talk = Object.assign(Talk.from(100_000), { version: '2.1.201' });
    expect(talk.say().outlook().cause).toBe('upgrade');
  });

  test.for([
    [{ tools: { Read: 'Reads.', Edit: 'Edits.' } }, 'tools'],
    [{ system: 'Be thorough.' }, 'system'],
    [{ deferred: { WebFetch: 'Fetches.' } }, undefined],
    [{ speed: 'fast' }, 'fast'],
  ])('a request on its way with %j', ([change, cause]) => {
    expect(new Talk().say('Start.', 100_000).sending().answer().say().sending(change).outlook().cause).toBe(cause);
  });
});

describe('older clients', () => {
  test('the first loaded tool changed the tool list, and later ones did not', () => {
    const talk = loadTool(Talk.from(100_000, { version: '2.1.150' }).say());
    expect(talk.outlook().cause).toBe('tools');
    expect(loadTool(talk).outlook().state).toBe('warm');
    expect(loadTool(Talk.from(100_000, { version: '2.1.358' }).say()).outlook().state).toBe('warm');
  });

  test('a resume built the system prompt anew', () => {
    const talk = resume(Talk.from(100_000, { version: '2.1.150' }));
    expect(talk.outlook().cause).toBe('system');
    expect(talk.answer({ read: 0 }).outlook().state).toBe('warm');
    expect(resume(Talk.from(100_000, { version: '2.1.358' })).outlook().state).toBe('warm');
  });
});

describe('content', () => {
  test('cleared results rewrite from the first of them', () => {
    const talk = Talk.from(50_000).say().call(['Bash', 20_000]);
    const [ids, before] = [talk.lastIds, talk.cached];
    talk.call(['Bash', 30_000]).answer().say().clear(ids, 20_000);
    expect(talk.outlook()).toMatchObject({ state: 'cold', cause: 'history', readTokens: before });
  });

  test('a rewind keeps it', () => {
    const talk = Talk.from(100_000);
    const { leaf } = talk;
    expect(talk.turns(3, 5000).rewindTo(leaf).say().outlook()).toMatchObject({ state: 'warm', rewriteTokens: 0 });
  });

  test.for([
    ['claude-haiku-4-5', 100],
    ['claude-opus-5-6', 600],
  ])('on %s, the image after %d drops a batch, once', ([model, limit]) => {
    const talk = Talk.from(20_000, { model }).say(images(limit), 50_000);
    expect(talk.outlook().state).toBe('warm');
    talk.answer().say(images(1));
    expect(talk.outlook()).toMatchObject({ cause: 'image', readTokens: 20_000, rewriteTokens: 50_100 });
    talk.answer({ read: 20_000 }).say(images(1));
    expect(talk.outlook().state).toBe('warm');
    expect(talk.state().images).toMatchObject({ count: limit - 19, unsent: 1 });
  });

  test('images are dropped near the size limit of a request too', () => {
    const talk = Talk.from(20_000).say(images(30), 50_000).answer();
    const paste = (imageBytes) => talk.quote({ kind: 'paste', tokens: 2000, images: 1, imageBytes }).rewriteTokens;
    expect([paste(5e6), paste(24e6)]).toEqual([0, 50_100]);
  });

  test('a request refused for its size keeps only its new images', () => {
    const paste = (talk) => talk.say([image(9, 9, 12e6)]);
    const countAfter = (usage) =>
      paste(paste(Talk.from(20_000)).answer())
        .answer(usage)
        .state().images.count;
    expect([countAfter({ read: 0 }), countAfter({})]).toEqual([1, 2]);
  });

  test('pastes are counted only where the cache was theirs to lose', () => {
    const talk = Talk.from(100_000).say(images(1)).answer().say(images(1)).answer({ read: 0 });
    talk
      .wait(4000)
      .say(images(1))
      .answer({ read: 0 })
      .say()
      .call(['Read', images(1)])
      .answer();
    expect(talk.state().pastes).toEqual({ sent: 2, lost: 1 });
  });
});

import { expect, test } from 'vitest';
import { ModelTable } from '../../../src/core/cost/models';
import { Transcript as Follower } from '../../../src/guard/hooks/transcript';
import { Transcript } from '../../support/transcript';

const models = new ModelTable();

/** The client's file calls, over one file in memory. */
function hostWith(text) {
  const host = {
    bytes: Buffer.from(text),
    bytesRead: 0,
    stat: async () => ({ size: host.bytes.length }),
    async readBytes(_path, offset, length) {
      const bytes = host.bytes.subarray(offset, offset + length);
      host.bytesRead += bytes.length;
      return bytes;
    },
  };
  return host;
}

function conversationOf(requests) {
  const transcript = new Transcript();
  for (let index = 1; index <= requests; index++) {
    transcript.prompt('한글 '.repeat(3000)).reply('Done', { read: 100 * index, write: 100 });
  }
  return transcript.prompt('가'.repeat(100_000)).drain();
}

const mainOf = async (follower, host) => (await follower.read(host)).conversation.snapshot().main;

test('a file that arrives in pieces, cut inside characters, reads as the whole one does', async () => {
  const whole = hostWith(conversationOf(5));
  const growing = hostWith('');
  const follower = new Follower('s.jsonl', models);

  for (let end = 0; end < whole.bytes.length; end += 10_007) {
    growing.bytes = whole.bytes.subarray(0, end);
    await follower.read(growing);
  }
  growing.bytes = whole.bytes;

  expect(await mainOf(follower, growing)).toEqual(await mainOf(new Follower('s.jsonl', models), whole));
  expect(growing.bytesRead).toBe(whole.bytes.length);
});

test('a long file answers from its end until the rest has been read', async () => {
  const host = hostWith(conversationOf(400));
  const follower = new Follower('s.jsonl', models);

  const early = await follower.read(host);
  expect(early.complete).toBe(false);
  expect(host.bytesRead).toBeLessThan(host.bytes.length / 10);
  await Promise.all([follower.readAll(host), follower.readAll(host)]);
  const late = await follower.read(host);

  expect([late.complete, late.conversation.main.requestCount]).toEqual([true, 400]);
  expect(early.conversation.snapshot().main.caches).toEqual(late.conversation.snapshot().main.caches);
});

test('a file that was replaced by a shorter one is read afresh', async () => {
  const host = hostWith(conversationOf(5));
  const follower = new Follower('s.jsonl', models);
  await follower.read(host);

  host.bytes = Buffer.from(conversationOf(2));

  expect((await mainOf(follower, host)).requests).toBe(2);
});

import { expect, test } from 'vitest';
import { ModelTable } from '../../../src/core/pricing/models';
import { Transcript as Follower } from '../../../src/guard/hooks/transcript';
import { Transcript } from '../../support/transcript';

const models = new ModelTable();

/** The client's file calls, over one file in memory. */
function hostWith(text) {
  const host = {
    bytes: Buffer.from(text),
    bytesRead: 0,
    stat: async () => ({ size: host.bytes.length, mtimeMs: 0 }),
    async readBytes(_path, { offset, length }) {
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

test('a long file answers from its end until the rest has been read', async () => {
  const host = hostWith(conversationOf(400));
  const follower = new Follower({ path: 's.jsonl', source: { role: 'main' } }, models);

  const early = await follower.read(host);
  expect(early.complete).toBe(false);
  expect(host.bytesRead).toBeLessThan(host.bytes.length / 10);
  await Promise.all([follower.readAll(host), follower.readAll(host)]);
  const late = await follower.read(host);

  expect([late.complete, late.conversation.main.requestCount]).toEqual([true, 400]);
  expect(early.conversation.snapshot().main.caches).toEqual(late.conversation.snapshot().main.caches);
});

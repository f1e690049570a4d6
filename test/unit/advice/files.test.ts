import { appendFileSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { NotificationLog } from '../../../src/sessions/advice/notification-log';
import { PastedImages } from '../../../src/sessions/advice/pasted-images';
import { test } from '../../support/client-fixtures';
import { writeWithFolders } from '../../support/scratch';
import { pngBytes } from '../../support/transcript';
import { until } from '../../support/wait';

const entry = (kind) => [{ kind, facts: '', tokens: 1, at: 1 }];

test('of two windows that decide at once, one may speak', ({ scratch }) => {
  const [first, second] = [0, 1].map(() => new NotificationLog(join(scratch.root, 'told'), expect.unreachable));
  expect(first.claim('s', [], entry('cold')).won).toBe(true);
  expect(second.claim('s', [], entry('paste'))).toEqual({ won: false, notified: entry('cold') });
  expect(second.claim('s', entry('cold'), entry('miss')).won).toBe(true);
  expect(first.read('s')).toEqual([...entry('cold'), ...entry('miss')]);
});

test('the log survives a cut line and a strange id, and old ones are removed', ({ scratch }) => {
  const folder = scratch.folder('told');
  const log = new NotificationLog(folder, expect.unreachable);
  log.claim('../s', [], entry('cold'));
  const file = join(folder, readdirSync(folder)[0]);
  appendFileSync(file, '\nnull\n{"id":"x","after":1,"to');
  log.claim('../s', entry('cold'), entry('miss'));
  expect(log.read('../s')).toHaveLength(2);
  utimesSync(file, 1, 1);
  log.claim('other', [], entry('cold'));
  expect(readdirSync(folder)).toEqual(['other.jsonl']);
});

test('a log that cannot be written silences nothing', ({ scratch }) => {
  const onError = vi.fn();
  const log = new NotificationLog(scratch.write('a-file', ''), onError);
  expect(log.claim('s', entry('cold'), entry('miss'))).toEqual({
    won: true,
    notified: [...entry('cold'), ...entry('miss')],
  });
  expect(onError).toHaveBeenCalledOnce();
});

test('a paste is seen in a folder that did not exist, also after the folder was removed', async ({ scratch }) => {
  const folder = join(scratch.tmp, 'claude-0/project/session/images');
  const onChange = vi.fn();
  const pasted = new PastedImages(folder, 0, onChange);
  try {
    writeWithFolders(join(folder, '1.png'), pngBytes(640, 480));
    expect(await until('the image', () => pasted.images[0])).toMatchObject({ size: { width: 640, height: 480 } });
    rmSync(join(scratch.tmp, 'claude-0'), { recursive: true });
    await until('the image to go', () => !pasted.images.length);
    writeWithFolders(join(folder, '2.png'), 'not an image');
    expect(await until('the next image', () => pasted.images[0])).toMatchObject({ size: undefined, bytes: 12 });
    expect(onChange).toHaveBeenCalled();
  } finally {
    pasted.dispose();
  }
});

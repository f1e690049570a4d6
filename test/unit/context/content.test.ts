import { expect, test } from 'vitest';
import { pdfTokens } from '../../../src/core/tokens/pdf';
import { plainPdf } from '../../support/pdf';
import { image, text } from '../../support/transcript';
import { addedTo, answered, calling, EXACT, framed, OLD_MODEL, prose, sizeOf, tokensIn } from './support';

const encoded = (type, data) => ({ type, source: { type: 'base64', data } });

/** A JPEG whose size follows `segments` of metadata, 64 KB each. */
function jpeg(width, height, segments) {
  const metadata = Buffer.concat([Buffer.from('ffe2ffff', 'hex'), Buffer.alloc(0xfffd, 1)]);
  const frame = Buffer.from('ffc00011080000000003011100021101031101', 'hex');
  frame.writeUInt16BE(height, 5);
  frame.writeUInt16BE(width, 7);
  const start = Buffer.from('ffd8ffe000104a46494600010100000100010000', 'hex');
  return encoded('image', Buffer.concat([start, ...Array(segments).fill(metadata), frame]).toString('base64'));
}

test.each([
  [200, 200, 64, 64],
  [1000, 1000, 1296, 1296],
  [1920, 1080, 1560, 2691],
  [2000, 1500, 1564, 3888],
])('an image of %d by %d counts by its pixels, whatever its bytes', (width, height, old, newer) => {
  const picture = image(width, height, 300_000);
  expect(addedTo(answered({ model: OLD_MODEL }).prompt([picture]))).toSatisfy(framed(old));
  expect(addedTo(calling('Read').result('t1', [picture]))).toSatisfy(framed(newer));
});

test.each([0, 1, 5])("a JPEG's size is found behind %d segments of metadata", (segments) => {
  expect(addedTo(answered().prompt([jpeg(1000, 1000, segments)]))).toSatisfy(framed(1296));
});

test.each(['', '[removed]', '*'.repeat(500_000), 'A'.repeat(500_001)])(
  'image %# that cannot be read counts as a screenshot',
  (data) => {
    expect(addedTo(answered().prompt([encoded('image', data)]))).toSatisfy(framed(1716));
  },
);

test('a PDF counts by its pages, with an upper bound for dense ones', () => {
  const { tokens, upper } = pdfTokens(7, 'new');
  const size = sizeOf(answered().prompt([encoded('document', plainPdf(7).toString('base64'))]));
  expect(size.estimated).toSatisfy(framed(tokens));
  expect(size.upper).toBeGreaterThan(50_000 + upper);
  expect(addedTo(answered().prompt([encoded('document', '?'.repeat(90_000))]))).toSatisfy(
    framed(pdfTokens(1, 'new').tokens),
  );
});

test('of a persisted output only the preview counts', () => {
  const preview = `<persisted-output>\nOutput too large. Preview:\n${prose(30)}\n</persisted-output>`;
  const transcript = calling().result('t1', preview, { toolUseResult: { stdout: prose(5000) } });
  expect(addedTo(transcript)).toSatisfy(framed(tokensIn(preview)));
});

test('a loaded tool adds a definition that the transcript does not show', () => {
  const loaded = (...names) =>
    addedTo(
      calling('ToolSearch').result(
        't1',
        names.map((name) => ({ type: 'tool_reference', tool_name: name })),
      ),
    );
  expect(loaded('mcp__db__query')).toSatisfy((tokens: number) => tokens > 300 && tokens < 1200);
  expect(loaded('mcp__db__query', 'mcp__db__drop')).toBeGreaterThan(1.8 * loaded('mcp__db__query'));
});

test('a rendered attachment counts as rendered, whatever its fields hold', () => {
  const added = (rendered) =>
    addedTo(
      calling()
        .result('t1', 'ok')
        .attachment('novel', rendered, { content: prose(900) }),
    );
  expect(added(prose(50))).toSatisfy(framed(tokensIn(prose(50))));
  expect(added([text(prose(50)), image(1000, 1000, 9000)])).toSatisfy(framed(tokensIn(prose(50)) + 1296));
});

test('an attachment that a current client did not render is no context', () => {
  const fields = { content: prose(50) };
  expect(sizeOf(answered({ version: '2.1.358' }).attachment('skill_listing', undefined, fields))).toEqual(EXACT);
  const rendering = answered({ version: '2.1.300' });
  rendering.records.unshift({
    type: 'attachment',
    version: '2.1.300',
    attachment: {},
    rendered: [{ content: 'Today' }],
  });
  expect(sizeOf(rendering.attachment('skill_listing', undefined, fields))).toEqual(EXACT);
});

const unrendered = (type, fields) =>
  addedTo(calling().result('t1', 'ok').attachment(type, undefined, fields)) - addedTo(calling().result('t1', 'ok'));

test("an older client's attachments count by their type", () => {
  expect(unrendered('task_reminder', { content: [] })).toSatisfy((tokens: number) => tokens >= 100 && tokens <= 150);
  expect(unrendered('todo_reminder', { content: [] })).toBe(unrendered('task_reminder', { content: [] }));
  expect(unrendered('hook_system_message', { content: prose(50) })).toBe(0);
  expect(unrendered('hook_success', { hookEvent: 'PostToolUse', content: prose(50), stdout: prose(50) })).toBe(0);
  expect(sizeOf(answered().attachment('hook_success', undefined, { hookEvent: 'Stop', content: 'ok' }))).toEqual(EXACT);
  const said = { hookEvent: 'UserPromptSubmit', content: prose(50), stdout: prose(50) };
  expect(unrendered('hook_success', said)).toSatisfy(framed(tokensIn(prose(50))));
  for (const type of ['never_seen', 'constructor']) {
    expect(unrendered(type, { note: prose(50), data: 'QUJD'.repeat(9000) })).toSatisfy(framed(tokensIn(prose(50))));
  }
});

test("an older client's attached image is an image, never its base64", () => {
  const picture = image(1000, 1000, 90_000);
  const content = { type: 'image', file: { base64: picture.source.data } };
  expect(unrendered('file', { filename: 'a.png', content })).toSatisfy(framed(1296));
  expect(unrendered('queued_command', { prompt: [picture] })).toSatisfy(
    (tokens: number) => tokens > 1296 && tokens < 1450,
  );
});

const replacement = { type: 'content-replacement', replacements: [{ toolUseId: 't1', replacement: prose(10) }] };

test('a result replaced before it is sent counts as its preview', () => {
  expect(addedTo(calling().result('t1', prose(900)).raw(replacement))).toSatisfy(framed(tokensIn(prose(10))));
});

test('a result replaced after it was sent leaves the context, once', () => {
  const transcript = calling().result('t1', prose(900)).reply('Done.', { write: 49_990, output: 10 }).raw(replacement);
  const { tokens, estimated } = sizeOf(transcript);
  expect((50_000 - tokens) / tokensIn(prose(890))).toBeCloseTo(1, 1);
  expect(estimated).toBeGreaterThan(0);
  expect(sizeOf(transcript.raw(replacement)).tokens).toBe(tokens);
  expect(sizeOf(transcript.prompt('Go').reply('Done.', { write: 49_990, output: 10 }).raw(replacement))).toEqual(EXACT);
});

test('a microcompaction takes the cleared results away, and never more than there is', () => {
  const cleared = (tokensSaved) =>
    sizeOf(answered().add({ type: 'system', subtype: 'microcompact_boundary', microcompactMetadata: { tokensSaved } }));
  expect(cleared(20_000)).toMatchObject({ tokens: 25_000, upper: expect.toSatisfy((upper) => upper >= 30_000) });
  expect(cleared(900_000).tokens).toBe(0);
});

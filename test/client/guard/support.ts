import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { crc32, deflateSync } from 'node:zlib';
import { factsSchema } from '../../../src/core/guard/facts';
import { conversationFile } from '../../../src/core/guard/files';
import { DEFAULT_SETTINGS, type GuardSettings } from '../../../src/core/guard/settings';
import { guardFolder, readGuardFile } from '../../../src/sessions/guard/folder';
import { installGuard } from '../../../src/sessions/guard/install';
import { changeSettings } from '../../../src/sessions/guard/settings-file';
import { ROOT } from '../../support/build';
import type { PanelClient } from '../../support/client-panel';
import { type Scratch, writeWithFolders } from '../../support/scratch';
import type { StandIn } from '../../support/stand-in';
import { until } from '../../support/wait';

export const PACKAGED = join(ROOT, 'dist', 'guard');
/** A model whose cache an effort change breaks. Its 300k tokens cost $0.15 to read and $3.00 to write. */
export const OPUS = { args: ['--model', 'claude-opus-5'], env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '1000000' } };
export const LONG_TEXT = 'ERROR 2027-01-04 worker[17] retry failed: connection reset by peer\n'.repeat(4000);

export const MANAGED = ['--managed-settings', '{"permissions":{"deny":["WebFetch"]}}'];

/** Ten logs of 30 kB, and the words that name them. */
export const namedLogs = (scratch: Scratch) =>
  Array.from(
    { length: 10 },
    (_, index) => `@${basename(scratch.write(`${index}.log`, LONG_TEXT.slice(0, 29_400)))}`,
  ).join(' ');

export function install({ config }: Scratch, settings: Partial<GuardSettings> = {}) {
  const { folder } = installGuard(config, PACKAGED);
  changeSettings(config, () => ({ ...DEFAULT_SETTINGS, ...settings }));
  return folder;
}

export const factsOf = ({ config }: Scratch, sessionId: string) =>
  readGuardFile(config, conversationFile(sessionId, 'facts'), factsSchema);

export function draftsOf({ config }: Scratch) {
  const folder = join(guardFolder(config), 'data/drafts');
  return existsSync(folder) ? readdirSync(folder).map((name) => readFileSync(join(folder, name))) : [];
}

/** The first two replies take a conversation from 20k tokens to 300k, and later ones read that from the cache. */
export function scriptLarge(api: StandIn) {
  api.script({ usage: { write1h: 20_000 } }, { blocks: ['Grown.'], usage: { read: 20_000, write1h: 280_000 } });
  api.defaults.turn = { blocks: ['Answered.'], usage: { read: 300_000, write1h: 50 } };
}

export async function grow(panel: PanelClient) {
  await panel.prompt('Hello');
  await panel.prompt('Read the whole project');
  return panel;
}

export async function growInTerminal(terminal) {
  await terminal.submit('Hello');
  await terminal.waitFor('OK.');
  await terminal.submit('Read the whole project');
  await terminal.waitFor(/Grown\.[\s\S]*done/);
  return terminal;
}

/** Moves a transcript two hours into the past, so that its cache has expired. */
export function age(path: string) {
  const earlier = (time: string) => new Date(Date.parse(time) - 7_200_000).toISOString();
  writeFileSync(path, readFileSync(path, 'utf8').replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, earlier));
}

export async function question(panel: PanelClient) {
  const request = await panel.permissionRequest();
  const [{ question: text, options }] = request.input.questions;
  const labels = options.map(({ label }) => label);
  /** By how its label starts. Anything else is typed. */
  const choose = (start: string) => request.choose(labels.find((label) => label.startsWith(start)) ?? start);
  return { ...request, text: text as string, labels, choose };
}

export const questionsAsked = (panel: PanelClient) =>
  panel.messages.filter((message) => message.request?.subtype === 'can_use_tool').length;

export const untilGuarded = (scratch: Scratch, sessionId: string) =>
  until('the guard', () => factsOf(scratch, sessionId)?.asks);

/** A whole PNG, all black, since the client decodes what it is given. */
export function blackPng(width: number, height: number) {
  const word = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const chunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([word(width), word(height), Buffer.from([8, 0, 0, 0, 0])])),
    chunk('IDAT', deflateSync(Buffer.alloc((width + 1) * height))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

export const withImage = (text: string, png: Buffer) => [
  { type: 'image', source: { type: 'base64', media_type: 'image/png', data: png.toString('base64') } },
  { type: 'text', text },
];

/** Installs a second plugin, or changes its code. Returns its folder. */
export function writePlugin({ config }: Scratch, name: string, code: string) {
  const folder = join(config, 'skills', name);
  writeWithFolders(join(folder, '.claude-plugin/plugin.json'), JSON.stringify({ name }));
  writeWithFolders(join(folder, 'hooks/hooks.json'), '{"modules":["./register.js"]}');
  writeWithFolders(join(folder, 'hooks/register.js'), `export function register(on) { ${code}; }`);
  return folder;
}

/** Only a subscription has plan limits, so a second plugin reports some. Returns what sets them. */
export function standInPlan(scratch: Scratch) {
  const hook = `on('session.usage', async ($, event, next) => {
    const { value } = await next(event);
    return { value: { ...value, rateLimits: JSON.parse(await $.fs.read($.plugin.root + '/limits.json')) } };
  })`;
  const folder = writePlugin(scratch, 'stand-in-plan', hook);
  const file = writeWithFolders(join(folder, 'limits.json'), '[]');
  const start = Date.now();
  const limit = (kind: string, percentUsed: number, hours: number) => ({
    kind,
    percentUsed,
    resetsAt: new Date(start + hours * 3_600_000),
  });
  return (fiveHour: number, week: number) =>
    writeFileSync(file, JSON.stringify([limit('five_hour', fiveHour, 3), limit('seven_day', week, 80)]));
}

type Keyboard = { screen(): string | Promise<string>; press(key: string): unknown };

/** Moves to an option of a dialog in a terminal. */
export async function highlight(terminal: Keyboard, label: string) {
  const highlighted = async () => /❯ \d\. (.*)/.exec(await terminal.screen())?.[1];
  await until(`the option ${label}`, async () => {
    const before = await highlighted();
    if (!before || before.startsWith(label)) return before;
    await terminal.press('Down');
    await until('the next option', async () => (await highlighted()) !== before, 1000).catch(() => false);
  });
}

/** Picks an option of a dialog in a terminal, which ignores Enter for a moment after it opens. */
export async function pick(terminal: Keyboard, label: string, key = 'Enter') {
  await highlight(terminal, label);
  const isClosed = async () => !new RegExp(`❯ \\d\\. ${label}`).test(await terminal.screen());
  await until(`${key} to act on ${label}`, async () => {
    await terminal.press(key);
    return until('the dialog to close', isClosed, 1000).catch(() => false);
  });
}

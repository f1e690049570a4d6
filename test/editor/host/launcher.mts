// Takes the arguments that test-electron gives to desktop VS Code, and runs the suite in the browser build.
import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import type { Env } from '../../support/scratch';
import { connect } from '../support/browser';
import { startServer } from '../support/server';

const { values, positionals } = parseArgs({ strict: false });
const env = process.env as Env;
const profile = { folder: dirname(String(values['user-data-dir'])), env };
const { server, context, close } = await connect(startServer(profile, ['--disable-workspace-trust']), env);
try {
  const page = await context.newPage();
  const remote = (name: string) => [name, `vscode-remote://${new URL(server.url).host}${values[name]}`];
  const payload = JSON.stringify(['extensionDevelopmentPath', 'extensionTestsPath'].map(remote));
  await page.exposeFunction('codeAutomationLog', (type, args) => type === 'info' || console.log(...args));
  await page.exposeFunction('codeAutomationExit', (code) => {
    process.exitCode = code;
    return page.close();
  });
  await Promise.all([
    page.waitForEvent('close', { timeout: 180_000 }),
    page.goto(`${server.url}/?${new URLSearchParams({ folder: positionals[0], payload })}`, { waitUntil: 'commit' }),
  ]);
} finally {
  await close();
}

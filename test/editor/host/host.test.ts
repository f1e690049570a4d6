import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT } from '../../support/build';
import { test } from '../support/fixtures';
import { codeServerFolder, findChromium } from '../support/install';
import { runSuite } from './run-suite';

test('the packaged extension activates and registers each of its commands', async ({ scratch }) => {
  const installed = join(process.env.CONTEXT_GAUGE_PROFILE, 'extensions');
  const extension = join(
    installed,
    readdirSync(installed).find((name) => name.startsWith('context-gauge.')),
  );
  const executable = join(scratch.root, 'code');
  const script = '#!/bin/sh\ncd "$PROJECT" && exec "$NODE" --import tsx test/editor/host/launcher.mts "$@"\n';
  writeFileSync(executable, script, { mode: 0o755 });
  const env = { PROJECT: ROOT, NODE: process.execPath, CODE_SERVER_DIR: codeServerFolder(), CHROMIUM: findChromium() };

  await expect(runSuite(scratch, { extension, executable, env })).resolves.toBe(0);
});

import { chromium } from 'playwright-core';
import type { Env } from '../../support/scratch';
import { PATIENCE_MS } from '../../support/wait';
import { findChromium } from './install';
import type { Server } from './server';

export interface BrowserOptions {
  viewport?: { width: number; height: number };
  /** 2 makes sharp pictures. */
  deviceScaleFactor?: number;
  /** A display language such as `ko`. The extension is translated; VS Code's own text stays English. */
  locale?: string;
}

/** Starts the server and a headless browser side by side, and logs in. The browser can reach loopback only. */
export async function connect(starting: Promise<Server>, env: Env, options: BrowserOptions = {}) {
  const args = ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const launching = (async () => chromium.launch({ executablePath: findChromium(), env, args }))();
  const close = async () => {
    for (const part of await Promise.allSettled([launching, starting])) {
      if (part.status === 'fulfilled') await part.value.close();
    }
  };
  try {
    const [browser, server] = await Promise.all([launching, starting]);
    const context = await browser.newContext({
      viewport: options.viewport ?? { width: 1400, height: 900 },
      deviceScaleFactor: options.deviceScaleFactor,
      permissions: ['clipboard-read', 'clipboard-write'],
      reducedMotion: 'reduce',
    });
    context.setDefaultTimeout(PATIENCE_MS);
    // A language pack would set this, but those are only online.
    if (options.locale) await context.addInitScript(`globalThis._VSCODE_NLS_LANGUAGE = '${options.locale}'`);
    await context.request.post(`${server.url}/login`, { form: { password: server.password }, maxRedirects: 0 });
    return { server, context, close };
  } catch (error) {
    await close();
    throw error;
  }
}

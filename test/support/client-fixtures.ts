import { test as base } from 'vitest';
import { type ClientOptions, oneShot } from './client';
import { PanelClient } from './client-panel';
import { TerminalClient } from './client-terminal';
import { createScratch, type Scratch } from './scratch';
import { StandIn } from './stand-in';

interface Fixtures {
  scratch: Scratch;
  api: StandIn;
  claude: {
    oneShot(prompt: string, options?: ClientOptions): ReturnType<typeof oneShot>;
    panel(options?: ClientOptions): PanelClient;
    terminal(options?: ClientOptions): Promise<TerminalClient>;
  };
}

/** vitest's `test`, with a scratch home, a stand-in API and real clients that are all cleaned up afterwards. */
export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's dependencies from this pattern
  scratch: async ({}, use) => {
    const scratch = createScratch();
    await use(scratch);
    scratch.dispose();
  },
  // biome-ignore lint/correctness/noEmptyPattern: as above
  api: async ({}, use) => {
    const api = await StandIn.start();
    await use(api);
    await api.close();
  },
  claude: async ({ scratch, api }, use) => {
    const sandbox = { scratch, api };
    const started: { close(): Promise<void> }[] = [];
    const track = <T extends (typeof started)[number]>(client: T) => {
      started.push(client);
      return client;
    };
    await use({
      oneShot: (prompt, options) => oneShot(sandbox, prompt, options),
      panel: (options) => track(new PanelClient(sandbox, options)),
      terminal: (options) => track(new TerminalClient(sandbox, options)).ready(),
    });
    await Promise.all(started.map((client) => client.close()));
  },
});

/** For tests that need tmux, which Windows lacks. */
export const terminalTest = test.skipIf(process.platform === 'win32');

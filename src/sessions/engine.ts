import type { Snapshot, ThreadState } from '../core/conversation/state';
import { type ModelOverrides, ModelTable } from '../core/cost/models';
import { sizePaste } from '../core/dashboard/paste-size';
import type { Focus } from './choose';
import { sessionIdOf } from './files';
import { Follower, type FollowerView } from './follower';
import { peek } from './peek';
import { runningClients } from './running';
import { serve } from './worker-link';

export interface EngineSetup {
  configFolder: string;
  folders: string[];
  modelOverrides: ModelOverrides;
}

export interface EngineHost {
  show(view: FollowerView): void;
  logError(message: string): void;
}

/** From the end of the transcript only. */
export interface SessionSummary {
  path: string;
  isRunning: boolean;
  snapshot: Snapshot;
}

let current: { follower: Follower; models: ModelTable; configFolder: string } | undefined;

/** The worker that does all of the gauge's reading, so that the extension host does none. */
const engine = {
  start({ configFolder, folders, modelOverrides }: EngineSetup, focus: Focus): void {
    current?.follower.dispose();
    const models = new ModelTable(modelOverrides);
    const show = (view: FollowerView) => void host.show.asEvent(view);
    const onError = (error: unknown) => void host.logError.asEvent(String(error));
    current = { follower: new Follower({ configFolder, folders, models, show, onError }, focus), models, configFolder };
  },

  setFocus: (focus: Focus): void => current?.follower.setFocus(focus),

  sizeText: (text: string, learnt: ThreadState['learnt']) => sizePaste({ text, images: [] }, learnt),

  /** Newest first. */
  listSessions: (): string[] => [...(current?.follower.catalog.newestFirst() ?? [])],

  /** Leaves out a file that has gone or cannot be read. */
  summarise(paths: string[]): SessionSummary[] {
    if (!current) return [];
    const { models, configFolder } = current;
    const running = new Set(runningClients(configFolder).map((client) => client.sessionId));
    return paths.flatMap((path) => {
      try {
        return { path, isRunning: running.has(sessionIdOf(path)), snapshot: peek(path, { models }).snapshot() };
      } catch {
        return [];
      }
    });
  },
};

export type Engine = typeof engine;

const host = serve<EngineHost>(engine);

import type { ThreadState } from '../core/context/state';
import { sizePaste } from '../core/dashboard/paste-size';
import type { ModelOverrides } from '../core/pricing/model-schema';
import { ModelTable } from '../core/pricing/models';
import type { Focus } from './choose';
import { type CurrentConversation, currentConversation } from './current';
import { Follower, type FollowerView } from './follower';
import { clientOf } from './running';
import { loadSnapshot } from './saved-state';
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

export interface ConversationSummary extends CurrentConversation {
  path: string;
  isRunning: boolean;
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

  sizeText: (text: string, calibration: ThreadState['calibration']) => sizePaste({ text, images: [] }, calibration),

  /** Newest first. */
  listSessions: (): string[] => [...(current?.follower.catalog.newestFirst() ?? [])],

  /** As the gauge would show it. Nothing for a file that has gone or cannot be read. */
  async summarise(path: string): Promise<ConversationSummary | undefined> {
    const snapshot = current && (await loadSnapshot(path, current.models).catch(() => undefined));
    if (!current || !snapshot) return undefined;
    const { models, configFolder } = current;
    const running = clientOf(configFolder, path);
    const conversation = currentConversation(configFolder, { path, snapshot, running }, { now: Date.now(), models });
    return { ...conversation, path, isRunning: running !== undefined };
  },
};

export type Engine = typeof engine;

const host = serve<EngineHost>(engine);

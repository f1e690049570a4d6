import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Conversation } from '../core/conversation/conversation';
import type { ModelTable } from '../core/pricing/models';
import { Catalog } from './catalog';
import { type ChosenConversation, chooseSession, type Focus } from './choose';
import { CLIENT_SETTINGS_FILE } from './client-settings';
import { type CurrentConversation, currentConversation } from './current';
import { sessionIdOf } from './files';
import { isGuardPath } from './guard/folder';
import { LiveConversation, type LiveUpdate } from './live';
import { isClientFile, runningClients } from './running';
import { FolderWatch } from './watch';
import { Workspace } from './workspace';

/** Conversations kept up to date, so that moving between a few terminals reads nothing again. */
const KEPT_OPEN = 3;

export interface Followed extends ChosenConversation, CurrentConversation {
  sessionId: string;
  /** False while only the end of a long transcript has been read: then only the context and cache can be trusted. */
  complete: boolean;
}

export type Absence =
  { why: 'noFolder' | 'noConfigFolder' | 'noSession' } | { why: 'unreadable'; path: string; code: string };

export type FollowerView = { followed: Followed; absence?: undefined } | { followed?: undefined; absence: Absence };

export interface FollowerSetup {
  configFolder: string;
  folders: string[];
  models: ModelTable;
  show(view: FollowerView): void;
  onError(error: unknown): void;
}

/** Follows whichever of a workspace's conversations the user is working in. */
export class Follower {
  catalog: Catalog;
  private choice: ChosenConversation | undefined;
  private readonly open = new Map<string, { live: LiveConversation; update?: LiveUpdate }>();
  private watch: FolderWatch | undefined;

  constructor(
    private readonly setup: FollowerSetup,
    private focus: Focus = {},
  ) {
    this.catalog = this.scan();
    this.choose();
  }

  setFocus(focus: Focus): void {
    this.focus = focus;
    this.choose();
  }

  dispose(): void {
    this.watch?.dispose();
    for (const { live } of this.open.values()) live.dispose();
  }

  private scan(): Catalog {
    return new Catalog(this.setup.configFolder, new Workspace(this.setup.folders));
  }

  private startWatching(): FolderWatch {
    const { configFolder, onError } = this.setup;
    const clients = join(configFolder, 'sessions');
    const fixed = [clients, this.catalog.projects, join(configFolder, CLIENT_SETTINGS_FILE)];
    const isProject = (path: string) => dirname(path) === this.catalog.projects;
    const rescan = () => {
      this.catalog = this.scan();
      this.choose();
    };
    return new FolderWatch(configFolder, {
      depth: 4,
      accepts: (path) =>
        fixed.includes(path) ||
        isProject(path) ||
        isGuardPath(configFolder, path) ||
        this.catalog.covers(path) ||
        (dirname(path) === clients && isClientFile(basename(path))),
      onChange: (path) => {
        if (isGuardPath(configFolder, path)) return this.publish();
        // A new project folder can be a worktree that did not exist at the last scan.
        if (isProject(path)) return rescan();
        if (this.catalog.covers(path)) this.catalog.update(path);
        if (path !== this.choice?.path || !existsSync(path)) this.choose();
      },
      onResync: rescan,
      onError,
    });
  }

  private choose(): void {
    this.choice = chooseSession(this.catalog, runningClients(this.setup.configFolder), this.focus);
    if (this.choice) this.keepOpen(this.choice.path);
    this.publish();
  }

  private keepOpen(path: string): void {
    const { models, onError } = this.setup;
    const onUpdate = (update: LiveUpdate) => {
      entry.update = update;
      if (path === this.choice?.path) this.publish();
    };
    const entry = this.open.get(path) ?? { live: new LiveConversation(path, { models }, { onUpdate, onError }) };
    this.open.delete(path);
    this.open.set(path, entry);
    for (const [oldest, { live }] of [...this.open].slice(0, -KEPT_OPEN)) {
      live.dispose();
      this.open.delete(oldest);
    }
  }

  private publish(): void {
    const view = this.view();
    if (!view) return;
    this.setup.show(view);
    // Started only now, so that the first figure does not wait for it.
    this.watch ??= this.startWatching();
  }

  private view(): FollowerView | undefined {
    const { choice, setup } = this;
    if (!choice) {
      const why = !setup.folders.length ? 'noFolder' : existsSync(setup.configFolder) ? 'noSession' : 'noConfigFolder';
      return { absence: { why } };
    }
    const update = this.open.get(choice.path)?.update;
    if (!update) return undefined;
    // A client writes its transcript only at the first prompt.
    if (update.problem && update.problem !== 'ENOENT')
      return { absence: { why: 'unreadable', path: choice.path, code: update.problem } };
    const snapshot = (update.conversation ?? new Conversation(setup)).snapshot();
    const pricing = { now: Date.now(), models: setup.models };
    const current = currentConversation(setup.configFolder, { ...choice, snapshot }, pricing);
    const complete = !update.conversation || update.complete;
    return { followed: { ...choice, ...current, sessionId: sessionIdOf(choice.path), complete } };
  }
}

import { basename, resolve } from 'node:path';
import { type History, historyOf, type IndexedSession, type SessionFile } from '../../core/history/history';
import { groupBy } from '../../core/lists';
import type { TranscriptRecord } from '../../core/transcript/events';
import { Titles } from '../../core/transcript/titles';
import { Store } from '../cache';
import { sessionIdOf } from '../files';
import { findFirst } from '../records';
import { MAX_NAME_LENGTH, projectNameOf } from '../workspace';
import { type RunOptions, runTasks } from './pool';
import { Refresh, type Shard } from './refresh';
import { type Project, walkProjects } from './walk';

export interface ScanOptions extends RunOptions {
  /** Where the index is kept, or `false` for none. By default, in the user's cache folder. */
  indexFolder?: string | false;
}

/** The client deletes old transcripts at any time, so what is gone, or is no file at all, is no failure. */
const NOTHING_THERE = ['ENOENT', 'ENOTDIR', 'EISDIR', 'ELOOP'];

/** Folder names collide, so a working directory that gives this name is the better one. It may have moved below it. */
function projectOf(name: string, cwd = ''): string {
  const isCut = name.length > MAX_NAME_LENGTH;
  const root = isCut ? cwd : cwd.slice(0, name.length);
  const isWhole = /^$|^[\\/]/.test(cwd.slice(root.length));
  return isWhole && projectNameOf(root).slice(0, MAX_NAME_LENGTH) === name.slice(0, MAX_NAME_LENGTH) ? root : name;
}

function sessionsOf({ folder, owners }: Project, files: SessionFile[]): IndexedSession[] {
  const isMain = ({ source }: SessionFile) => source.role === 'main';
  const ownerOf = ({ path, digest }: SessionFile) => owners.get(path) ?? digest.sessionId;
  const byId = groupBy(files, (file) => (isMain(file) ? undefined : ownerOf(file)) ?? sessionIdOf(file.path));
  const name = basename(folder);
  return [...byId].map(([id, own]) => {
    own.sort((a, b) => Number(isMain(b)) - Number(isMain(a)));
    const cwd = own.find(({ digest }) => digest.cwd)?.digest.cwd;
    return { id, project: projectOf(name, cwd), path: own[0].path, files: own };
  });
}

/** All usage under a Claude Code config folder. Rejects with the signal's reason when cancelled. */
export async function loadHistory(configFolder: string, options: ScanOptions = {}): Promise<History> {
  const root = resolve(configFolder, 'projects');
  const unreadable: string[] = [];
  const onError = (path: string, error: NodeJS.ErrnoException) => {
    if (!NOTHING_THERE.includes(error.code ?? '')) unreadable.push(`${path} (${error.code ?? error.message})`);
  };
  const projects = walkProjects(root, onError);
  const store = options.indexFolder === false ? undefined : new Store<Shard>('usage.index', options.indexFolder);
  store?.sweep();
  const refreshes = projects.map((project) => new Refresh(project, store));
  const tasks = refreshes.flatMap((refresh) => refresh.tasks);
  try {
    await runTasks(tasks, options);
  } finally {
    // A cancelled scan keeps the files that it finished.
    for (const refresh of refreshes) refresh.save();
  }
  const sessions = projects.flatMap((project, index) => {
    const files = project.files.flatMap(({ path }) => {
      const result = refreshes[index]?.results.get(path);
      if (result instanceof Error) onError(path, result);
      return !result || result instanceof Error ? [] : result;
    });
    return sessionsOf(project, files);
  });
  return historyOf(sessions, unreadable);
}

/** The index holds only where titles stand, so this reads a few lines of the transcript. */
export function readTitle({ path, files }: IndexedSession): string | undefined {
  const titles = new Titles();
  const { custom, generated } = files[0]?.digest.titles ?? {};
  const pick = (record: TranscriptRecord) => {
    if (!record.isSidechain || files[0]?.source.role !== 'main') titles.add(record);
    return titles.title;
  };
  return findFirst(path, pick, custom ?? generated);
}

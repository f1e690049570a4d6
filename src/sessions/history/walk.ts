import { type Dirent, readdirSync } from 'node:fs';
import { sep } from 'node:path';
import type { ConversationFile } from '../../core/conversation/reader';
import { sourceOf } from '../files';

/** Links can make a loop. Real subagent folders are three deep. */
const MAX_DEPTH = 8;

export interface Project {
  folder: string;
  files: ConversationFile[];
  /** For each file in a session's folder, that session's id. */
  owners: Map<string, string>;
}

/** Every file that holds usage under a config folder's `projects`, in a fixed order. */
export function walkProjects(root: string, onError: (path: string, error: Error) => void): Project[] {
  // `join` would normalise thousands of paths that are already normal.
  const each = (folder: string, visit: (path: string, entry: Dirent) => void): void => {
    let entries: Dirent[] = [];
    try {
      entries = readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      onError(folder, error as Error);
    }
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) visit(folder + sep + entry.name, entry);
  };

  const projects: Project[] = [];
  each(root, (folder) => {
    const files: ConversationFile[] = [];
    const owners = new Map<string, string>();
    const addSubagents = (within: string, sessionId: string, depth: number): void =>
      each(within, (path, entry) => {
        const source = sourceOf(path);
        if (source) {
          files.push({ path, source });
          owners.set(path, sessionId);
        } else if (!entry.isFile() && depth < MAX_DEPTH) addSubagents(path, sessionId, depth + 1);
      });
    each(folder, (path, entry) => {
      if (entry.name.endsWith('.jsonl')) files.push({ path, source: sourceOf(path) ?? { role: 'main' } });
      else if (!entry.isFile()) addSubagents(`${path + sep}subagents`, entry.name, 0);
    });
    projects.push({ folder, files, owners });
  });
  return projects;
}

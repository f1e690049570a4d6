import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { attempt } from '../core/attempt';
import { modifiedAt, namesIn } from './disk';
import { findFirst, findLast } from './records';
import { projectNameOf, type Workspace } from './workspace';

interface Entry {
  path: string;
  modifiedAt: number;
  /** Looked up only when it matters, since it takes a read. */
  isOurs?: boolean;
}

const isTranscriptName = (name: string): boolean => name.endsWith('.jsonl') && !name.startsWith('agent-');

/** A workspace's transcripts in one config folder. */
export class Catalog {
  readonly projects: string;
  private readonly entries = new Map<string, Entry>();

  constructor(
    configFolder: string,
    readonly workspace: Workspace,
  ) {
    this.projects = join(configFolder, 'projects');
    for (const project of namesIn(this.projects).filter((name) => workspace.mayOwn(name))) {
      const folder = join(this.projects, project);
      for (const name of namesIn(folder).filter(isTranscriptName)) this.update(folder + sep + name);
    }
  }

  /** Whether a path is a project folder, or a transcript in one, that may be this workspace's. */
  covers(path: string): boolean {
    const project = isTranscriptName(basename(path)) ? dirname(path) : path;
    return dirname(project) === this.projects && this.workspace.mayOwn(basename(project));
  }

  update(path: string): void {
    const time = modifiedAt(path);
    if (time === undefined) this.entries.delete(path);
    else this.entries.set(path, { path, modifiedAt: time, isOurs: this.entries.get(path)?.isOurs || undefined });
  }

  *newestFirst(): Generator<string, undefined> {
    for (const entry of [...this.entries.values()].sort((a, b) => b.modifiedAt - a.modifiedAt)) {
      entry.isOurs ??= this.confirm(entry.path);
      if (entry.isOurs) yield entry.path;
    }
  }

  /** Where a session's transcript is, or will be. A resume or `/cd` can leave it in another project's folder. */
  pathOf({ sessionId, cwd }: { sessionId: string; cwd: string }): string {
    const inProject = (project: string) => join(this.projects, project, `${sessionId}.jsonl`);
    const expected = inProject(projectNameOf(cwd));
    return existsSync(expected) ? expected : (namesIn(this.projects).map(inProject).find(existsSync) ?? expected);
  }

  /** After `/cd` only the later records name the new folder. */
  private confirm(path: string): boolean {
    const isOurs = (cwd: string | undefined) => cwd !== undefined && this.workspace.contains(cwd);
    const latest = () => findLast(path, ({ cwd }) => cwd, statSync(path).size).at(-1);
    return isOurs(findFirst(path, ({ cwd }) => cwd)) || isOurs(attempt(latest));
  }
}

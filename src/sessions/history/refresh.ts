import { statSync } from 'node:fs';
import type { ConversationFile } from '../../core/conversation/reader';
import { type Digest, joinDigests } from '../../core/history/digest';
import type { SessionFile } from '../../core/history/history';
import type { Store } from '../cache';
import type { Task } from './pool';
import { hasOnlyGrown, isUnchanged, type Stamp, stampOf } from './stamp';
import type { Project } from './walk';

/** Large files are cut into jobs of this size, so that threads share them and a scan can stop soon. */
const JOB_BYTES = 4 * 2 ** 20;

/** One project's part of the index: what is known of each of its files, by path. */
export type Shard = Map<string, { stamp: Stamp; digest: Digest }>;

/** Brings one project's part of the index up to date. */
export class Refresh {
  readonly tasks: Task[] = [];
  readonly results = new Map<string, SessionFile | Error>();
  private readonly shard: Shard;
  private unfinished = 0;
  private changed = false;

  constructor(
    private readonly project: Project,
    private readonly store: Store<Shard> | undefined,
  ) {
    this.shard = store?.read(project.folder) ?? new Map();
    for (const file of project.files) {
      try {
        this.plan(file);
      } catch (error) {
        this.results.set(file.path, error as Error);
      }
    }
    const listed = new Set(project.files.map(({ path }) => path));
    const gone = [...this.shard.keys()].filter((path) => !listed.has(path));
    for (const path of gone) this.changed = this.shard.delete(path);
    if (!this.unfinished) this.save();
  }

  save(): void {
    if (this.changed) this.store?.write(this.project.folder, this.shard);
    this.changed = false;
  }

  private plan(file: ConversationFile): void {
    const { path, source } = file;
    const stats = statSync(path);
    if (!stats.isFile()) throw Object.assign(new Error(`${path} is not a file`), { code: 'EISDIR' });
    const { size } = stats;
    const stored = this.shard.get(path);
    if (stored && isUnchanged(stored.stamp, stats)) {
      this.results.set(path, { path, source, digest: stored.digest });
      return;
    }
    // A side call's model is on an earlier line than its usage, so that file is read in one go.
    const divisible = source.role !== 'sideCalls';
    const known = stored && divisible && hasOnlyGrown(path, stored.stamp, stats) ? stored : undefined;
    const stamp = stampOf(path, stats);
    const parts: (Digest | Error)[] = known ? [known.digest] : [];
    let [start, place, left] = [known?.stamp.size ?? 0, parts.length, 0];
    do {
      const [end, own] = [divisible ? Math.min(size, start + JOB_BYTES) : size, place++];
      const finish = (result: Digest | Error) => {
        parts[own] = result;
        if (--left === 0) this.finish(file, stamp, parts);
      };
      this.tasks.push({ job: { path, role: source.role, start, end, size }, finish });
      left++;
      start = end;
    } while (start < size);
    this.unfinished++;
  }

  private finish({ path, source }: ConversationFile, stamp: Stamp, parts: (Digest | Error)[]): void {
    const error = parts.find((part) => part instanceof Error);
    if (error) this.results.set(path, error);
    else {
      const digest = joinDigests(parts as Digest[]);
      this.results.set(path, { path, source, digest });
      this.shard.set(path, { stamp, digest });
      this.changed = true;
    }
    if (--this.unfinished === 0) this.save();
  }
}

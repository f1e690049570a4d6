import type * as vscode from 'vscode';
import { type Habits, type PasteRecord, totalOf } from '../../core/advice/habits';
import { PAYBACK_TOKENS } from '../../core/advice/size';
import type { HabitsWorker } from '../../sessions/advice/habits-worker';
import type { Followed } from '../../sessions/follower';
import { startWorker, type WorkerLink } from '../../sessions/worker-link';

const LENGTHS_KEY = 'conversationLengths';
const PASTES_KEY = 'pasteRecords';
const FRESH_MS = 86_400_000;
/** Leaves the disk to the editor while it starts. */
const SCAN_DELAY_MS = 10_000;
const KEPT_RECORDS = 100;

type Lengths = { configFolder: string; at: number; lengths: number[] };
type PasteRecords = [sessionId: string, record: PasteRecord][];

export const pastesSoFar = ({ globalState }: vscode.ExtensionContext): PasteRecord =>
  totalOf(globalState.get<PasteRecords>(PASTES_KEY, []).map(([, record]) => record));

/** What this user's other conversations show, kept between runs and shared by all windows. */
export class LearnedHabits implements vscode.Disposable {
  private triedAt = 0;
  private timer: NodeJS.Timeout | undefined;
  private link: WorkerLink<HabitsWorker> | undefined;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
    private readonly onLearned: () => void,
  ) {}

  /** The habits to judge this conversation by. It also learns from it, and reads the history when that matters. */
  beside({ sessionId, snapshot: { main } }: Followed, configFolder: string): Habits {
    const { globalState } = this.context;
    const records = globalState.get<PasteRecords>(PASTES_KEY, []);
    const others = records.filter(([id]) => id !== sessionId);
    if (main.pastes.sent > (records.find(([id]) => id === sessionId)?.[1].sent ?? 0)) {
      void globalState.update(PASTES_KEY, [...others, [sessionId, main.pastes]].slice(-KEPT_RECORDS));
    }

    const stored = globalState.get<Lengths>(LENGTHS_KEY);
    const known = stored?.configFolder === configFolder ? stored : undefined;
    const isStale = Date.now() - Math.max(known?.at ?? 0, this.triedAt) > FRESH_MS;
    if (isStale && main.context.upper >= PAYBACK_TOKENS.show) {
      this.triedAt = Date.now();
      this.timer = setTimeout(() => this.scan(configFolder), SCAN_DELAY_MS);
    }
    return { lengths: known?.lengths, pastes: totalOf(others.map(([, record]) => record)) };
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.link?.dispose();
  }

  private async scan(configFolder: string): Promise<void> {
    const host = { logError: (message: string) => this.log.error(message) };
    // A crash also rejects the call below.
    const link = startWorker<HabitsWorker>(this.context.asAbsolutePath('dist/habits-worker.js'), host, () => {});
    this.link = link;
    try {
      const lengths = await link.remote.lengthsIn(configFolder);
      await this.context.globalState.update(LENGTHS_KEY, { configFolder, at: Date.now(), lengths } satisfies Lengths);
      this.log.info(`Learned the lengths of ${lengths.length} conversations`);
      this.onLearned();
    } catch (error) {
      this.log.warn('Past conversations could not be read, so typical lengths are used.', String(error));
    } finally {
      link.dispose();
    }
  }
}

import { conversationLengths } from '../../core/history/threads';
import { loadHistory } from '../history/load';
import { serve } from '../worker-link';

const habits = {
  lengthsIn: async (folder: string): Promise<number[]> =>
    conversationLengths(await loadHistory(folder, { onError: host.logError.asEvent })),
};

export type HabitsWorker = typeof habits;

const host = serve<{ logError(message: string): void }>(habits);

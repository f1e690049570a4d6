import { conversationLengths } from '../../core/history/threads';
import { loadHistory } from '../history/load';
import { serve } from '../worker-link';

const habits = {
  lengthsIn: async (folder: string) => conversationLengths(await loadHistory(folder, { onError: console.error })),
};

export type HabitsWorker = typeof habits;

serve(habits);

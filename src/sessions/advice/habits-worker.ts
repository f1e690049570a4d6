import { conversationLengths } from '../../core/history/threads';
import { loadHistory } from '../history/load';
import { serve } from '../worker-link';

const habits = {
  lengthsIn: async (configFolder: string): Promise<number[]> => conversationLengths(await loadHistory(configFolder)),
};

export type HabitsWorker = typeof habits;

serve(habits);

export type MissCause =
  | 'expiry'
  | 'model'
  | 'effort'
  | 'fast'
  | 'tools'
  | 'system'
  | 'image'
  | 'upgrade'
  | 'compaction'
  | 'subagent wake-up'
  | 'history'
  | 'unknown';

/** A request that paid again for tokens that the cache held. */
export interface Miss {
  requestId: string;
  time: number;
  line: number;
  cause: MissCause;
  /** `certain` rests on the API's diagnostics or the client's records, and `likely` on inference. */
  certainty: 'certain' | 'likely' | 'unknown';
  tokens: number;
  /** Over reading them from a warm cache. */
  extraUsd: number | null;
  /** The tools that changed, or the models, efforts or versions before and after. */
  detail?: string;
  /** Since the start of the request before. */
  idleSeconds: number;
}

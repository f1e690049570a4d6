import { Transcript } from './transcript';

/** One more turn that reads the cache at `tokens` and adds a little. */
export const warmTurn = (transcript, tokens) =>
  transcript.prompt('Go on').reply('Done.', { read: tokens - 1000, write: 900, output: 100 });

/** An idle conversation of `tokens`, grown from a base of 20k, whose every record is at `options.now`. */
export function largeConversation(tokens, options = {}) {
  const transcript = new Transcript(options).prompt('Start').reply('Ready.', { write: 20_000, output: 100 });
  transcript.prompt('Read it all').reply('Read.', { read: 20_000, write: tokens - 41_000, output: 100 });
  for (let size = tokens - 20_000; size <= tokens; size += 1000) warmTurn(transcript, size);
  return transcript;
}

/** A subagent's records, which can go into its own file or into its parent's. */
export const largeSubagent = (agentId, tokens, options = {}) =>
  new Transcript({ name: agentId, agentId, ttl: '5m', ...options })
    .prompt('Look')
    .reply('Seen.', { write: tokens, output: 100 });

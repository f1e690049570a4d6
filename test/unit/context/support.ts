import { estimateText } from '../../../src/core/tokens/measure';
import { conversationOf } from '../../support/gauge';
import { Transcript, toolUse } from '../../support/transcript';

export const OLD_MODEL = 'claude-opus-4-6';

export const stateFor = (transcript) => conversationOf(transcript).snapshot().main;
export const sizeOf = (transcript) => stateFor(transcript).context;
export const tokensIn = (text, tokenizer: 'old' | 'new' = 'new') => estimateText(text, tokenizer).tokens;

export const prose = (sentences) => 'The gauge reads each record once and keeps only its counts. '.repeat(sentences);
export const korean = (sentences) => '이 함수는 파일을 읽어서 줄마다 토큰 수를 계산합니다. '.repeat(sentences);

/** A conversation whose context is exactly 50,000 tokens. */
export const answered = (options = {}) =>
  new Transcript(options).prompt('Hello').reply('Hi.', { write: 49_990, output: 10 });

/** The same size, waiting for the result of tool call `t1`. */
export const calling = (name = 'Bash', input = {}, options = {}) =>
  new Transcript(options).prompt('Hello').reply([toolUse('t1', name, input)], { write: 49_950, output: 50 });

/** The tokens that the gauge has added to one of those. */
export const addedTo = (transcript) => sizeOf(transcript).tokens - 50_000;

/** Holds for `tokens` of content with the framing of a message or two around it. */
export const framed = (tokens) => (added) => added >= tokens * 0.97 && added <= tokens * 1.03 + 60;

export const EXACT = { tokens: 50_000, exact: 50_000, estimated: 0, upper: 50_000 };

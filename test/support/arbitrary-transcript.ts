import fc from 'fast-check';
import { image, Transcript, text, thinking, toolUse } from './transcript';

const words = fc.oneof(
  fc.string({ unit: 'grapheme', maxLength: 40 }),
  fc.constantFrom('한글 문장\u2028😀', '{"a":1}', '}\n{'),
);

/** Each move adds something that real transcripts hold. `n` is a small number and `s` some text. */
export const MOVES = [
  (t, s) => t.prompt(s),
  (t, s, n) => t.prompt([text(s), image(100 + n, 100)]),
  (t, s, n) => t.reply([thinking(), text(s)], { read: 1000 * t.count, write: n, output: n }),
  (t, s, n) => {
    const [id, counts] = [`msg_${t.name}_${t.count}`, { read: 1000 * t.count, write: n }];
    t.reply([toolUse(`${id}a`, 'Read', { file_path: 'a.json' })], { id, ...counts, output: 1, stop: null }).result(
      `${id}a`,
      s,
    );
    t.reply([toolUse(`${id}b`, 'Bash', { command: s })], { id, ...counts, output: 90 }).result(`${id}b`, [text(s)]);
  },
  (t, s) => t.attachment('note', s),
  (t, s, n) => t.compact(s, { trigger: 'auto', preTokens: 1000 * t.count, postTokens: n }),
  (t, s, n) => t.rewindTo(`${t.name}-${n % (t.count + 1)}`).prompt(s),
  (t) => t.command('model', 'Set model to `Sonnet 4.6`'),
  (t) => t.reply('API Error', { model: '<synthetic>' }),
  (t, _, n) => t.wait(n * 10),
  (t, s) => t.title(s),
  (t, s) => t.raw(`{"type":"user","cut off":${JSON.stringify(s)}`),
  (t) => t.raw('{"type":"mode"}{"type":"spliced"}'),
  (t) => t.raw('{"type":"mode"} \r'),
  (t) => t.raw(''),
];

export const arbitraryTranscript = fc
  .array(fc.tuple(fc.nat(MOVES.length - 1), words, fc.nat(900)), { maxLength: 30, size: 'max' })
  .map((moves) => {
    const transcript = new Transcript();
    for (const [move, s, n] of moves) MOVES[move](transcript, s, n);
    return transcript;
  });

import type { CharacterClass } from './characters';

/**
 * What each character counts as, given the run that it follows. A feature's name starts with its family, which is
 * what a conversation rescales as one.
 */

/** The characters just read: a kind of run, and its length so far, capped where it no longer matters. */
export type Run = readonly [kind: string, length: number];
type Outcome = readonly [next: Run, feature: string];

export const LINE_START: Run = ['newline', 0];

const LONGEST_WORD = 13;
const WORD_KINDS = ['spaced', 'joined', 'capital'];

/** Longer words split into more tokens. */
const depthOf = (length: number): number => [13, 10, 7, 5, 2].find((depth) => length >= depth) ?? 2;

function placeOf([kind, length]: Run): string {
  if (kind === 'space') return length === 1 ? 'afterSpace' : 'afterIndent';
  if (kind === 'joiner') return 'afterJoiner';
  if (kind === 'sign' || kind === 'repeat') return 'afterSign';
  if (WORD_KINDS.includes(kind) || kind === 'caps') return 'afterLetter';
  return kind === 'digit' ? 'afterDigit' : 'afterBreak';
}

function lower(run: Run): Outcome {
  const [kind, length] = run;
  if (kind === 'caps') return [['capital', 2], 'letters.afterCaps'];
  if (WORD_KINDS.includes(kind)) {
    return [[kind, Math.min(length + 1, LONGEST_WORD)], `letters.${kind}${depthOf(length + 1)}`];
  }
  const place = placeOf(run);
  return [[place === 'afterSpace' ? 'spaced' : 'joined', 1], `letters.${place}`];
}

function upper(run: Run): Outcome {
  const [kind, length] = run;
  if (kind === 'caps') return [run, 'capitals.later'];
  if (kind === 'capital' && length === 1) return [['caps', 2], 'capitals.second'];
  return [['capital', 1], `capitals.${placeOf(run)}`];
}

/** Digits go in threes. */
function digit(run: Run): Outcome {
  const [kind, length] = run;
  if (kind !== 'digit') return [['digit', 1], `digits.${placeOf(run)}`];
  return [['digit', (length % 3) + 1], length === 3 ? 'digits.group' : 'digits.inGroup'];
}

function sign(run: Run, own: string, repeats: boolean): Outcome {
  const [kind, length] = run;
  if (repeats) {
    const count = kind === 'repeat' ? Math.min(length + 1, 5) : 2;
    return [['repeat', count], `signs.repeat${count === 4 ? 3 : count}`];
  }
  if (kind === 'sign' || kind === 'joiner' || kind === 'repeat') {
    return [[own, 2], length === 1 ? 'signs.second' : 'signs.later'];
  }
  return [[own, 1], `signs.${placeOf(run)}`];
}

function space([kind, length]: Run): Outcome {
  if (kind === 'space') return [['space', 2], length === 1 ? 'gaps.secondSpace' : 'gaps.laterSpace'];
  if (kind === 'newline' || kind === 'tab') return [['space', 2], 'gaps.indent'];
  // No word in these scripts is common enough to take its space into one token.
  if (kind === 'hangul' || kind === 'cjk') return [['space', 1], `${kind}.space`];
  return [['space', 1], 'gaps.space'];
}

function newline(run: Run): Outcome {
  if (run[0] === 'newline') return [LINE_START, 'gaps.laterNewline'];
  return [LINE_START, placeOf(run) === 'afterSign' ? 'gaps.newlineAfterSign' : 'gaps.newline'];
}

function tab([kind]: Run): Outcome {
  if (kind === 'digit') return [LINE_START, 'gaps.lineNumberTab'];
  return [['tab', 0], kind === 'tab' ? 'gaps.laterTab' : 'gaps.tab'];
}

/** `repeats` says that the character is the same as the one before. */
export function follow(run: Run, character: CharacterClass, repeats: boolean): Outcome {
  switch (character) {
    case 'lower':
      return lower(run);
    case 'upper':
      return upper(run);
    case 'digit':
      return digit(run);
    case 'sign':
    case 'joiner':
      return sign(run, character, repeats);
    case 'space':
      return space(run);
    case 'newline':
      return newline(run);
    case 'tab':
      return tab(run);
    case 'box':
      return [['wide', 0], repeats ? 'symbols.boxRepeat' : 'symbols.box'];
    case 'arrow':
      return run[0] === 'digit' ? [LINE_START, 'gaps.lineNumberArrow'] : [['wide', 0], 'symbols.arrow'];
    case 'control':
    case 'symbol':
    case 'typography':
      return [['wide', 0], `symbols.${character}`];
    case 'hangul':
    case 'cjk':
      return [[character, 0], `${character}.character`];
    default:
      return [['wide', 0], `${character}.character`];
  }
}

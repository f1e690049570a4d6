import type { ThreadState } from '../context/state';
import { sumOf } from '../lists';
import type { Tokenizer } from '../pricing/models';
import { imageTokens } from '../tokens/images';
import { estimateText } from '../tokens/measure';
import type { Paste } from './page-messages';
import type { PasteSize } from './paste-quote';

export function sizePaste({ text, images }: Paste, calibration: ThreadState['calibration']): PasteSize {
  const on = (tokenizer: Tokenizer) => {
    const pictured = sumOf(images, (size) => imageTokens(size, tokenizer));
    const { tokens, upper } = estimateText(text, tokenizer, undefined, calibration);
    return { tokens: tokens + pictured, upper: upper + pictured };
  };
  return { old: on('old'), new: on('new'), images: images.length, imageBytes: sumOf(images, ({ bytes }) => bytes) };
}

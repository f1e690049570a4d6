import { type Model, STANDARD_WINDOW } from '../pricing/models';
import { inputOf } from '../transcript/usage';
import type { Images, Step } from './types';

const MAX_IMAGES = { standard: 100, long: 600 };
/** Past the limit, the client drops this many of the oldest at a time. */
const BATCH = 21;
/** The API takes 32 MB, and the rest of the request is only estimated. */
const MAX_REQUEST_BYTES = 30_000_000;
const BYTES_PER_TOKEN = 3;

export const hasPastedImage = ({ added }: Step): boolean =>
  added.some((item) => item.kind === 'image' && !item.toolUseId);

/** The images in the context at the end of a step. */
export function imagesAfter({ images, added, from }: Step): Images {
  const fresh = added.filter((item) => item.kind === 'image');
  const kept = Math.max(0, images.count - (from?.droppedImages ?? 0));
  if (!fresh.length && kept === images.count) return images;
  const keptBytes = kept && Math.round((images.base64Bytes * kept) / images.count);
  return {
    count: kept + fresh.length,
    base64Bytes: fresh.reduce((sum, item) => sum + item.characters, keptBytes),
    tokensBefore: kept ? images.tokensBefore : from ? inputOf(from.call) : 0,
  };
}

/** How many old images the client drops for their number. `peak` is the model's largest input so far. */
export function imagesOverCount({ count }: Images, model: Model, peak: number): number {
  const limit = MAX_IMAGES[Math.max(model.window ?? 0, peak) > STANDARD_WINDOW ? 'long' : 'standard'];
  return Math.max(0, Math.ceil((count - limit) / BATCH) * BATCH);
}

/** When the API refuses a request for its size, the client sends it again without any of the earlier images. */
export const nearSizeLimit = ({ base64Bytes }: Images, tokens: number): boolean =>
  base64Bytes + tokens * BYTES_PER_TOKEN > MAX_REQUEST_BYTES;

/** The old images that a request left out. Its size is only estimated, so a lost cache must bear that out. */
export function imagesDropped(step: Step, tokens: number, lostCache: boolean, model: Model, peak: number): number {
  const images = imagesAfter(step);
  const refused = lostCache && nearSizeLimit(images, tokens);
  return refused ? imagesAfter({ ...step, added: [] }).count : imagesOverCount(images, model, peak);
}

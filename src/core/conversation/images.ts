import { inputOf } from '../transcript/usage';
import type { Images, Step } from './history';

/** The images in the context at the end of a step. */
export function imagesAfter({ images, added, from }: Step): Images {
  const fresh = added.filter((item) => item.kind === 'image');
  if (!fresh.length) return images;
  return {
    count: images.count + fresh.length,
    base64Bytes: fresh.reduce((sum, item) => sum + item.characters, images.base64Bytes),
    tokensBefore: images.count ? images.tokensBefore : from ? inputOf(from.call) : 0,
  };
}

import { imageMeta } from 'image-meta';
import { attempt } from '../attempt';
import type { Tokenizer } from '../pricing/models';

export interface ImageSize {
  width: number;
  height: number;
}

const PATCH = 28;
const CLIENT_MAX_EDGE = 2000;
const LIMITS = { old: { edge: 1568, tokens: 1568 }, new: { edge: 2576, tokens: 4784 } };

export function imageSizeOf(bytes: Uint8Array): ImageSize | undefined {
  const { width, height } = attempt(() => imageMeta(bytes)) ?? {};
  return width && height ? { width, height } : undefined;
}

/** Patches of 28 px, after the image is shrunk, keeping its shape, to the largest size that the model takes. */
export function imageTokens({ width, height }: ImageSize, tokenizer: Tokenizer): number {
  const limit = LIMITS[tokenizer];
  const long = Math.max(width, height);
  const shape = Math.min(width, height) / long;
  for (let edge = Math.min(long, limit.edge, CLIENT_MAX_EDGE); ; edge--) {
    const tokens = Math.ceil(edge / PATCH) * Math.ceil(Math.max(1, Math.round(edge * shape)) / PATCH);
    if (tokens <= limit.tokens) return tokens;
  }
}

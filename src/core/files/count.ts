import {
  becomesPreview,
  type ClientLimits,
  READ_FIRST_PAGE_SHARE,
  READ_MAX_BYTES,
  READ_PDF_PAGES,
} from '../context/client-limits';
import { sumOf } from '../lists';
import type { Tokenizer } from '../pricing/models';
import { imageTokens } from '../tokens/images';
import { type Estimate, estimateText } from '../tokens/measure';
import { pdfTokens } from '../tokens/pdf';
import type { Calibration } from '../tokens/sum';
import type { Content, InputPart } from './content';

/** How an input would reach the model, which decides whose limits apply. Nothing cuts a paste. */
export type Route = 'file' | 'output' | 'paste';

/** One input's size, without its content. */
export interface Count extends Estimate {
  path: string;
  route: Route;
  kind: Content['kind'];
  /** The API gave `tokens`, or the input is empty. */
  exact: boolean;
  bytes: number;
  images: number;
  imageBytes: number;
  pages?: number;
  outputsLeftOut?: boolean;
}

export type Cut =
  | { kind: 'readRefuses' }
  | { kind: 'readCuts'; share: number; capTokens: number }
  | { kind: 'readMayCut'; capTokens: number }
  | { kind: 'readInRanges' }
  | { kind: 'readDropsOutputs' }
  | { kind: 'preview' };

/** `path` tells the type of a text. */
function estimatePart(part: InputPart, tokenizer: Tokenizer, path: string, calibration?: Calibration): Estimate {
  if (part.type === 'text') return estimateText(part.text, tokenizer, path, calibration);
  if (part.type === 'pdf') return pdfTokens(part.pages, tokenizer);
  const tokens = imageTokens(part.size, tokenizer);
  return { tokens, upper: tokens };
}

export function countOf(
  { kind, parts, outputsLeftOut }: Content,
  input: Pick<Count, 'path' | 'route' | 'bytes'>,
  tokenizer: Tokenizer,
  calibration?: Calibration,
): Count {
  const estimates = parts.map((part) => estimatePart(part, tokenizer, input.path, calibration));
  const images = parts.filter((part) => part.type === 'image');
  return {
    ...input,
    kind,
    tokens: sumOf(estimates, ({ tokens }) => tokens),
    upper: sumOf(estimates, ({ upper }) => upper),
    exact: input.bytes === 0,
    images: images.length,
    imageBytes: sumOf(images, ({ bytes }) => bytes.length),
    pages: parts.find((part) => part.type === 'pdf')?.pages,
    outputsLeftOut,
  };
}

function readCutOf({ kind, bytes, tokens, upper, pages = 0, outputsLeftOut }: Count, limits: ClientLimits): Cut[] {
  if (kind === 'image') return [];
  if (kind === 'pdf') return pages > READ_PDF_PAGES.whole ? [{ kind: 'readInRanges' }] : [];
  const capTokens = limits.readTokens;
  if (kind === 'notebook') {
    const dropped: Cut[] = outputsLeftOut ? [{ kind: 'readDropsOutputs' }] : [];
    return upper > capTokens ? [{ kind: 'readMayCut', capTokens }, ...dropped] : dropped;
  }
  if (bytes > READ_MAX_BYTES) return [{ kind: 'readRefuses' }];
  if (tokens > capTokens) return [{ kind: 'readCuts', share: (capTokens * READ_FIRST_PAGE_SHARE) / tokens, capTokens }];
  return upper > capTokens ? [{ kind: 'readMayCut', capTokens }] : [];
}

/** Where Claude Code's own limits would keep some of an input from the model. */
export function cutsOf(count: Count, limits: ClientLimits): Cut[] {
  const { route, kind, bytes, tokens } = count;
  if (route === 'paste') return [];
  const cuts = route === 'file' ? readCutOf(count, limits) : [];
  // Bash's limit is on UTF-8 bytes.
  const isPreviewed = kind === 'text' && becomesPreview('Bash', { characters: bytes, tokens }, limits);
  return isPreviewed ? [...cuts, { kind: 'preview' }] : cuts;
}

import type { PastedImage, Situation } from '../../core/advice/types';
import { DEFAULT_CLIENT_LIMITS } from '../../core/context/client-limits';
import { GUARD_FILES } from '../../core/guard/files';
import { imageSizeOf } from '../../core/tokens/images';
import { estimateText } from '../../core/tokens/measure';
import { pdfPageCount, pdfTokens } from '../../core/tokens/pdf';
import type { Mention, Prompt } from './client';
import { bytesOf, type Host } from './host';
import { pathOf, writeFile } from './store';

interface Attachment {
  mediaType: string;
  base64: string;
  mention?: Mention;
}

/** The client's limit on one read. */
const MAX_READ_BYTES = 4 * 2 ** 20;
/** Of a named file that is over Read's cap, the client takes this many lines. */
const FIRST_LINES = 2000;

/** A prompt that has not been sent, with the bytes of what is attached to it. */
export interface Draft {
  text: string;
  attachments: Attachment[];
  /** What the client adds for the files named with `@`. They are on disk, so they are not saved. */
  files: Attachment[];
  /** It was typed while a turn ran, which has paid for any rewrite already. */
  duringTurn?: boolean;
}

async function readAttachment(host: Host, id: string): Promise<Attachment[]> {
  const attachment = { mediaType: '', base64: '' };
  for (let offset: number | undefined = 0; offset !== undefined; ) {
    const { mediaType = '', base64 = '', next } = await host.media(id, offset);
    attachment.mediaType = mediaType;
    attachment.base64 += base64;
    offset = next;
  }
  return attachment.base64 ? [attachment] : [];
}

async function readMention(host: Host, mention: Mention): Promise<Attachment> {
  const [, image, pdf] = /\.(?:(png|jpe?g|gif|webp)|(pdf))$/i.exec(mention.path) ?? [];
  const mediaType = image ? `image/${image}` : pdf ? 'application/pdf' : 'text/plain';
  return { mediaType, base64: await host.readBase64(mention.path, MAX_READ_BYTES), mention };
}

export async function readDraft(host: Host, prompt: Prompt, mentions: Mention[]): Promise<Draft> {
  const { text, attachments = [], turnId } = prompt;
  const read = await Promise.all(attachments.map(({ id }) => (id ? readAttachment(host, id) : [])));
  const files = await Promise.all(mentions.map((mention) => readMention(host, mention).catch(() => [])));
  return { text, attachments: read.flat(), files: files.flat(), duringTurn: turnId !== undefined };
}

const isImage = ({ mediaType }: Attachment): boolean => mediaType.startsWith('image/');

export const imagesIn = ({ attachments, files }: Draft): PastedImage[] =>
  [...attachments, ...files].filter(isImage).map(({ base64 }) => {
    const bytes = bytesOf(base64);
    return { size: imageSizeOf(bytes), bytes: bytes.length, at: Number.POSITIVE_INFINITY };
  });

/** The upper bound of the text, the documents and the named files. */
export function textTokensOf({ text, attachments, files }: Draft, { snapshot, pricing }: Situation): number {
  const { tokenizer } = pricing.models.get(snapshot.main.setup?.model ?? '');
  const estimate = (value: string, path?: string) => estimateText(value, tokenizer, path, snapshot.main.calibration);
  const ofNamed = (value: string, { path, offset = 1, limit = Number.POSITIVE_INFINITY }: Mention) => {
    const lines = value.split(/\r?\n/).slice(offset - 1, offset - 1 + limit);
    const isCut = estimate(lines.join('\n'), path).tokens > DEFAULT_CLIENT_LIMITS.readTokens;
    const numbered = (isCut ? lines.slice(0, FIRST_LINES) : lines).map((line, index) => `${offset + index}\t${line}`);
    return estimate(numbered.join('\n'), path).upper;
  };
  const ofDocument = ({ mediaType, base64, mention }: Attachment) => {
    if (mediaType === 'application/pdf') return pdfTokens(pdfPageCount(bytesOf(base64)) ?? 1, tokenizer).upper;
    const value = new TextDecoder().decode(bytesOf(base64));
    return mention ? ofNamed(value, mention) : estimate(value).upper;
  };
  return [...attachments, ...files].reduce(
    (sum, attachment) => sum + (isImage(attachment) ? 0 : ofDocument(attachment)),
    estimate(text).upper,
  );
}

/** Returns the paths of the text and of each attachment. */
export async function saveDraft(host: Host, { text, attachments }: Draft): Promise<string[]> {
  const stem = `${GUARD_FILES.drafts}/${new Date().toISOString().replace(/[:.]/g, '-')}`;
  const files = [
    { name: `${stem}.txt`, data: text },
    ...attachments.map(({ mediaType, base64 }, index) => ({
      name: `${stem}-${index + 1}.${/\/(png|jpeg|gif|webp|pdf)$/.exec(mediaType)?.[1] ?? 'text'}`,
      data: { base64 },
    })),
  ];
  for (const { name, data } of files) await writeFile(host, name, data);
  return files.map(({ name }) => pathOf(host, name));
}

import type { PastedImage, Situation } from '../../core/advice/advice';
import { imageSizeOf } from '../../core/estimate/images';
import { estimateText } from '../../core/estimate/measure';
import { pdfPageCount, pdfTokens } from '../../core/estimate/pdf';
import { GUARD_FILES } from '../../core/guard/files';
import type { Prompt } from './client';
import { bytesOf, type Host } from './host';
import { pathOf, writeFile } from './store';

interface Attachment {
  mediaType: string;
  base64: string;
}

/** A prompt that has not been sent, with the bytes of what is attached to it. */
export interface Draft {
  text: string;
  attachments: Attachment[];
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

export async function readDraft(host: Host, { text, attachments = [] }: Prompt): Promise<Draft> {
  const read = await Promise.all(attachments.map(({ id }) => (id ? readAttachment(host, id) : [])));
  return { text, attachments: read.flat() };
}

const isImage = ({ mediaType }: Attachment): boolean => mediaType.startsWith('image/');

export const imagesIn = ({ attachments }: Draft): PastedImage[] =>
  attachments.filter(isImage).map(({ base64 }) => {
    const bytes = bytesOf(base64);
    return { size: imageSizeOf(bytes), bytes: bytes.length, at: Number.POSITIVE_INFINITY };
  });

/** The upper bound of the text and the documents. */
export function textTokensOf({ text, attachments }: Draft, { snapshot, pricing }: Situation): number {
  const { tokenizer } = pricing.models.get(snapshot.main.setup?.model ?? '');
  const ofText = (value: string) => estimateText(value, tokenizer, undefined, snapshot.main.learnt).upper;
  const ofDocument = ({ mediaType, base64 }: Attachment) =>
    mediaType === 'application/pdf'
      ? pdfTokens(pdfPageCount(bytesOf(base64)) ?? 1, tokenizer).upper
      : ofText(new TextDecoder().decode(bytesOf(base64)));
  return attachments.reduce(
    (sum, attachment) => sum + (isImage(attachment) ? 0 : ofDocument(attachment)),
    ofText(text),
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

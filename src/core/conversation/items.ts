import type { Item, ItemKind } from '../context/types';
import { RecentMap } from '../recent-map';
import { oneLine } from '../text';
import { measureAttachment, mediaOf } from '../tokens/attachments';
import { measureBlock, measureToolResult } from '../tokens/measure';
import type { Block } from '../transcript/blocks';
import { asTyped } from '../transcript/commands';
import type { AttachmentEvent, UserEvent } from '../transcript/events';
import { asText, leavesOf } from '../transcript/json';
import { clientDoes } from '../version';

const OPEN_TOOL_CALLS = 500;
const LABEL_LENGTH = 120;
const MEMORY_ATTACHMENT = /skill|memor|instructions|agent_listing/;
const KIND_OF_TEXT: Record<UserEvent['origin'], ItemKind> = {
  prompt: 'prompt',
  summary: 'summary',
  results: 'reminder',
  meta: 'reminder',
  local: 'reminder',
  interrupt: 'reminder',
};

const KIND_OF_BLOCK: Partial<Record<Block['type'], ItemKind>> = {
  image: 'image',
  thinking: 'thinking',
  toolReference: 'toolDefinition',
  toolUse: 'toolCall',
};

type ToolCall = Pick<Item, 'source' | 'toolUseId' | 'path' | 'label'>;

const labelOf = (text: string): string => oneLine(asTyped(text), LABEL_LENGTH);
const lengthOf = (block: Block): number =>
  'text' in block ? block.text.length : 'base64' in block ? block.base64.length : 0;
const totalLength = (blocks: Block[]): number => blocks.reduce((sum, block) => sum + lengthOf(block), 0);

/** Turns messages into context items, tying each tool result to the call that asked for it. */
export class ItemReader {
  private readonly calls = new RecentMap<string, ToolCall>(OPEN_TOOL_CALLS);
  private renderingVersion: string | undefined;

  constructor(private readonly withLabels: boolean) {}

  ofReply(blocks: Block[], line: number): Item[] {
    return this.ofBlocks(blocks, 'reply', line);
  }

  ofUser({ blocks, origin }: UserEvent, line: number): Item[] {
    return this.ofBlocks(blocks, KIND_OF_TEXT[origin], line);
  }

  /** `isOpening` says that no response has come yet. */
  ofAttachment(event: AttachmentEvent, line: number, version: string | undefined, isOpening: boolean): Item[] {
    const { type, rendered, fields } = event;
    if (rendered && isOpening) this.renderingVersion = version ?? '';
    const clientRenders = (version ?? '') === this.renderingVersion || clientDoes('rendersAttachments', version);
    if (rendered ? !rendered.length : clientRenders) return [];
    const kind = MEMORY_ATTACHMENT.test(type) ? 'memory' : 'reminder';
    const path = asText(fields.filename ?? fields.path);
    const texts = rendered?.filter((block) => block.type === 'text') ?? [];
    const media = (rendered ?? mediaOf(event)).filter((block) => block.type !== 'text');
    const measure = measureAttachment(rendered ? { ...event, rendered: texts } : event);
    const item: Item = { kind, measure, characters: totalLength(texts), line, source: type, path };
    return this.ofBlocks(media, kind, line, { source: type, path }, [item]);
  }

  ofPreview(toolUseId: string, text: string, line: number): Item[] {
    const content = [{ type: 'text' as const, text }];
    return this.ofBlocks([{ type: 'toolResult', toolUseId, content, isError: false }], 'toolResult', line);
  }

  private ofBlocks(blocks: Block[], textKind: ItemKind, line: number, call?: ToolCall, items: Item[] = []): Item[] {
    for (const block of blocks) {
      if (block.type === 'toolResult') {
        const asked = this.calls.get(block.toolUseId) ?? { toolUseId: block.toolUseId };
        const texts = block.content.filter((part) => part.type === 'text');
        const others = block.content.filter((part) => part.type !== 'text');
        const measure = measureToolResult(texts, block.isError, asked.source, asked.path);
        const result: Item = { kind: 'toolResult', measure, characters: totalLength(texts), line, ...asked };
        if (texts.some((part) => part.searchResult)) result.searchResult = true;
        items.push(result);
        this.ofBlocks(others, 'toolResult', line, asked, items);
        continue;
      }
      const asked = block.type === 'toolUse' ? this.remember(block) : call;
      const kind = KIND_OF_BLOCK[block.type] ?? textKind;
      const item: Item = { kind, measure: measureBlock(block, textKind), characters: lengthOf(block), line, ...asked };
      if (block.type === 'text' && block.searchResult) item.searchResult = true;
      if (block.type === 'text' && this.withLabels) item.label = labelOf(block.text);
      if (block.type === 'toolReference') item.source = block.name;
      items.push(item);
    }
    return items;
  }

  private remember({ id, name, input }: Extract<Block, { type: 'toolUse' }>): ToolCall {
    const path = asText(input.file_path ?? input.notebook_path);
    const label = this.withLabels ? labelOf(leavesOf(input).slice(0, 4).join(' ')) : undefined;
    const call = { source: name, toolUseId: id, path, label };
    this.calls.set(id, call);
    return call;
  }
}

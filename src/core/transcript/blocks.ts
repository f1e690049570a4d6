import { asList, asObject, asText, type JsonObject, leavesOf } from './json';

export type Content =
  | { type: 'text'; text: string; searchResult?: boolean }
  | { type: 'image'; base64: string }
  | { type: 'pdf'; base64: string }
  | { type: 'toolReference'; name: string };

export type Block =
  | Content
  | { type: 'thinking'; text: string; signatureLength: number }
  | { type: 'toolUse'; id: string; name: string; input: JsonObject }
  | { type: 'toolResult'; toolUseId: string; content: Content[]; isError: boolean };

const text = (value: unknown): Content => ({ type: 'text', text: asText(value) ?? '' });

function readContent(block: JsonObject): Content | undefined {
  if (block.type === 'text') return text(block.text);
  const source = asObject(block.source);
  switch (block.type) {
    case 'image':
      return { type: 'image', base64: asText(source.data) ?? '' };
    case 'document':
      if (source.type === 'text') return text(source.data);
      if (source.type === 'content') return text(leavesOf(source.content).join('\n'));
      return { type: 'pdf', base64: asText(source.data) ?? '' };
    case 'search_result':
      return {
        type: 'text',
        text: leavesOf([block.title, block.source, block.content]).join('\n'),
        searchResult: true,
      };
    case 'tool_reference':
      return { type: 'toolReference', name: asText(block.tool_name) ?? '' };
    default:
      return undefined;
  }
}

function readBlock(block: JsonObject): Block | undefined {
  switch (block.type) {
    case 'thinking':
    case 'redacted_thinking': {
      const signatureLength = asText(block.signature ?? block.data)?.length ?? 0;
      return { type: 'thinking', text: asText(block.thinking) ?? '', signatureLength };
    }
    case 'tool_use':
    case 'server_tool_use':
      return {
        type: 'toolUse',
        id: asText(block.id) ?? '',
        name: asText(block.name) ?? '',
        input: asObject(block.input),
      };
    case 'tool_result': {
      const content = readEach(block.content, readContent);
      return {
        type: 'toolResult',
        toolUseId: asText(block.tool_use_id) ?? '',
        content,
        isError: block.is_error === true,
      };
    }
    default:
      return readContent(block);
  }
}

function readEach<T extends Block>(content: unknown, read: (block: JsonObject) => T | undefined): (T | Content)[] {
  if (typeof content === 'string') return [text(content)];
  return asList(content)
    .map((block) => read(asObject(block)))
    .filter((block) => block !== undefined);
}

/** A message's `content`, which is a string or a list. */
export const readBlocks = (content: unknown): Block[] => readEach(content, readBlock);

import { type Block, readBlocks } from '../transcript/blocks';
import type { AttachmentEvent } from '../transcript/events';
import { asList, asObject, asText, type JsonObject, leavesOf } from '../transcript/json';
import { type Measure, textOf } from './measure';
import { scan } from './scan';

/** Hooks whose plain output is shown to the model. */
const HEARD_HOOKS = ['SessionStart', 'UserPromptSubmit'];
/** Written for the user or for the client itself. */
const SILENT_TYPES = /^(command_permissions|hook_(system_message|cancelled|non_blocking_error|permission_decision))$/;
const BINARY_FIELDS = ['base64', 'data', 'source'];

const numbered = (text = ''): string =>
  text
    .split('\n')
    .map((line, index) => `${index + 1}\t${line}`)
    .join('\n');
const pick = (list: unknown, ...names: string[]) =>
  asList(list).map((entry) => names.map((name) => asObject(entry)[name]));

/** The fields that older clients, which do not record the rendered text, are known to send. */
const SENT_FIELDS: Record<string, (fields: JsonObject) => unknown> = {
  agent_listing_delta: (fields) => fields.addedLines,
  deferred_tools_delta: (fields) => [fields.addedLines, fields.removedNames],
  mcp_instructions_delta: (fields) => [fields.addedBlocks, fields.removedNames],
  skill_listing: (fields) => fields.content,
  task_reminder: (fields) => pick(fields.content, 'id', 'status', 'subject'),
  todo_reminder: (fields) => pick(fields.content, 'status', 'content'),
  hook_success: (fields) => fields.content,
  hook_additional_context: (fields) => [fields.hookName, fields.content],
  queued_command: (fields) => asText(fields.prompt) ?? pick(fields.prompt, 'text'),
  nested_memory: (fields) => [fields.path, asObject(fields.content).content],
  file: (fields) => [fields.filename, numbered(asText(asObject(asObject(fields.content).file).content))],
  diagnostics: (fields) =>
    asList(fields.files).map((file) => pick(asObject(file).diagnostics, 'message', 'code', 'source')),
};

/** Everything but the type's own name and encoded files. */
function readableFields(value: unknown, depth = 0): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (depth > 8) return [];
  return Object.entries(value)
    .filter(([name]) => name !== 'type' && !BINARY_FIELDS.includes(name))
    .map(([, child]) => readableFields(child, depth + 1));
}

/** Only the text: images among the rendered blocks are measured as blocks of their own. */
export function measureAttachment({ type, rendered, fields }: AttachmentEvent): Measure {
  if (rendered) return { text: scan(textOf(rendered)), style: 'reminder', framing: { rendered: 1 } };
  if (SILENT_TYPES.test(type)) return {};
  const sent = (Object.hasOwn(SENT_FIELDS, type) && SENT_FIELDS[type]) || readableFields;
  const text = leavesOf(sent(fields)).join('\n');
  const isHeard = type === 'hook_success' && text && HEARD_HOOKS.includes(asText(fields.hookEvent) ?? '');
  const variant = isHeard ? 'heard' : asText(fields.reminderType);
  // The two lists of work share their wording, and the corpus shows only one.
  const name = `attachment.${type.replace('todo_', 'task_')}${variant ? `.${variant}` : ''}`;
  return { text: scan(text), style: name, framing: { [name]: 1 } };
}

/** The images and PDFs of an attachment that was not rendered: a mentioned file, or a queued prompt's. */
export function mediaOf({ fields }: AttachmentEvent): Block[] {
  const content = asObject(fields.content);
  const base64 = asText(asObject(content.file).base64);
  if (base64) return [{ type: content.type === 'pdf' ? 'pdf' : 'image', base64 }];
  return Array.isArray(fields.prompt) ? readBlocks(fields.prompt) : [];
}

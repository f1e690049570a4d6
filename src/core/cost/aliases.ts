import { CURRENT_MODELS, type ModelTable, modelKey } from '../pricing/models';
import type { ClientSettings } from './limits';

/** The client's own choice when nothing names a model. Some plans and providers have another. */
const DEFAULT_MODEL = 'claude-opus-5-6';

export const familyOf = (id: string): string => modelKey(id).split('-')[0] ?? '';

/** Whether the terminal's picker has the model. Only there can one be chosen without becoming the user's default. */
export const isInPicker = (id: string): boolean => CURRENT_MODELS.some((current) => modelKey(current) === modelKey(id));

/** A family's name, as `/model` takes it, means the model that the user mapped it to, or else its current one. */
export function modelNamed(name: string, { aliases }: ClientSettings): string {
  if (name === 'default') return DEFAULT_MODEL;
  const current = CURRENT_MODELS.find((id) => familyOf(id) === modelKey(name));
  return current ? (aliases?.[familyOf(current)] ?? current) : name;
}

/** The model that a conversation with no request yet will start on. */
export function startingModel(client: ClientSettings, models: ModelTable): string {
  const named = modelNamed(client.forced?.model ?? client.model ?? 'default', client);
  return models.get(named).window ? named : DEFAULT_MODEL;
}

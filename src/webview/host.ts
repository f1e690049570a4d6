import { useLayoutEffect, useState } from 'preact/hooks';
import type { HostMessage, PageOptions } from '../core/dashboard/host-messages';
import type { PageMessage, ViewRequest } from '../core/dashboard/page-messages';
import { NO_TIMELINE, type PackedTimeline, patchTimeline } from '../core/dashboard/timeline-patch';
import { translator } from '../core/text';

/** The latest message of each type. The timeline's are patches, so it is kept whole instead. */
type Received = { [Message in HostMessage as Message['type']]?: Message } & { packed?: PackedTimeline };

const api = acquireVsCodeApi<Record<string, unknown>>();
const listeners = new Set<() => void>();
let received: Received = {};

const options: PageOptions = JSON.parse(document.getElementById('options')?.textContent ?? '{}');
export const t = translator(options.bundle);
export const send = (message: PageMessage): void => api.postMessage(message);

export function receive(message: HostMessage): void {
  if (message.type === 'transcript' && message.path !== received.transcript?.path) {
    const { now, navigate, scan, history, explain } = received;
    received = { now, navigate, scan, history, explain };
  }
  if (message.type === 'timeline') received.packed = patchTimeline(received.packed ?? NO_TIMELINE, message.patch);
  else Object.assign(received, { [message.type]: message });
  for (const listener of listeners) listener();
}

export function useReceived<Type extends keyof Received>(type: Type): Received[Type] {
  const [, redraw] = useState(received[type]);
  useLayoutEffect(() => {
    const listener = () => redraw(received[type]);
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }, [type]);
  return received[type];
}

/** Asks the host for a view's figures. It keeps them coming, and works on no other view's. */
export function useShow(request: ViewRequest): void {
  useLayoutEffect(() => send({ type: 'show', request }), [JSON.stringify(request)]);
}

/** A choice that outlives its view, and a reload of the window. The editor writes it to disk. */
export function useSaved<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => (api.getState()?.[key] as Value | undefined) ?? initial);
  const save = (next: Value) => {
    api.setState({ ...api.getState(), [key]: next });
    setValue(next);
  };
  return [value, save];
}

const kept = new Map<string, unknown>();

/** State that outlives its view, in memory only. */
export function useKept<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [, redraw] = useState({});
  const keep = (next: Value) => {
    kept.set(key, next);
    redraw({});
  };
  if (!kept.has(key)) kept.set(key, initial);
  return [kept.get(key) as Value, keep];
}

/** Like `useKept`, for the conversation on show. */
export function useKeptForConversation<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  return useKept(`${key} ${useReceived('transcript')?.path}`, initial);
}

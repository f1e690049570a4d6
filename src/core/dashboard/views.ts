export const VIEWS = ['now', 'timeline', 'cost', 'context', 'subagents', 'savings', 'history', 'explain'] as const;
export type View = (typeof VIEWS)[number];

/** More than any model's window holds. */
export const MAX_PASTE_CHARACTERS = 4_000_000;
export const MAX_PASTE_IMAGES = 100;

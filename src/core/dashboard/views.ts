export const VIEWS = ['now', 'timeline', 'cost', 'context', 'subagents', 'savings', 'history', 'explain'] as const;
export type View = (typeof VIEWS)[number];

/** A view, or the table of misses in the cost view. */
export const DESTINATIONS = [...VIEWS, 'misses'] as const;
export type Destination = (typeof DESTINATIONS)[number];

/** More than any model's window holds. */
export const MAX_PASTE_CHARACTERS = 4_000_000;
export const MAX_PASTE_IMAGES = 100;

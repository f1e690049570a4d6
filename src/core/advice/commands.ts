const SAFE_ARGUMENT = {
  model: /^[a-z0-9][\w.:/@-]{0,199}(?:\[1m\])?$/i,
  effort: /^(?:low|medium|high|xhigh|max)$/,
};

/** A slash command whose argument came from a transcript, or nothing when that text is not fit for a terminal. */
export function commandFor(name: keyof typeof SAFE_ARGUMENT, argument: string | undefined): string | undefined {
  return argument && SAFE_ARGUMENT[name].test(argument) ? `/${name} ${argument}` : undefined;
}

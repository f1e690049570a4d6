/** How much of a tool's output Claude Code lets into the context. */
export interface ClientLimits {
  /** No tool's own limit counts for more than this. */
  resultCharacters: number;
  /** Overrides by tool name, as `bashOutputMaxChars` is for Bash. They may exceed `resultCharacters`. */
  toolCharacters: Record<string, number>;
  /** `MAX_MCP_OUTPUT_TOKENS`. */
  mcpTokens: number;
  /** `CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS`. */
  readTokens: number;
}

export const DEFAULT_CLIENT_LIMITS: ClientLimits = {
  resultCharacters: 50_000,
  toolCharacters: {},
  mcpTokens: 25_000,
  readTokens: 25_000,
};

export const PREVIEW_CHARACTERS = 2000;
/** The tags, size and path around a preview. */
export const PREVIEW_FRAME_CHARACTERS = 240;
export const READ_MAX_BYTES = 256 * 1024;
/** Read aims below its cap when it cuts a file. */
export const READ_FIRST_PAGE_SHARE = 0.85;
/** Read takes a PDF whole up to `whole` pages, and a longer one in ranges of up to `range`. */
export const READ_PDF_PAGES = { whole: 10, range: 20 };
/** Read leaves out a notebook cell's outputs when their text and base64 come to more. */
export const NOTEBOOK_OUTPUT_CHARACTERS = 10_000;

/** Read caps itself. Saving its output to a file, for Read to open, would go in circles. */
const EXEMPT_TOOL = 'Read';
const OWN_LIMITS = new Map([['Bash', 30_000]]);

/** Exempt (`Infinity`), else an override, else the lower of the tool's own limit and the general one. */
export function characterLimitOf(tool: string, limits = DEFAULT_CLIENT_LIMITS): number {
  if (tool === EXEMPT_TOOL) return Number.POSITIVE_INFINITY;
  const override = Object.hasOwn(limits.toolCharacters, tool) ? limits.toolCharacters[tool] : undefined;
  return override ?? Math.min(OWN_LIMITS.get(tool) ?? limits.resultCharacters, limits.resultCharacters);
}

/** Whether the result goes to a file, and the model gets only a preview and the path. */
export function becomesPreview(
  tool: string,
  size: { characters: number; tokens: number },
  limits: ClientLimits,
): boolean {
  if (tool.startsWith('mcp__') && size.tokens > limits.mcpTokens) return true;
  return size.characters > characterLimitOf(tool, limits);
}

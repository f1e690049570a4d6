import { oneLine } from '../text';
import type { TranscriptRecord } from './events';

/** A conversation's title: the one that its user gave, else the client's, else its first typed prompt. */
export class Titles {
  private readonly found: { custom?: string; generated?: string; firstPrompt?: string } = {};

  get title(): string | undefined {
    return this.found.custom ?? this.found.generated ?? this.found.firstPrompt;
  }

  add({ event }: TranscriptRecord): void {
    const { found } = this;
    if (event.kind === 'title') found[event.custom ? 'custom' : 'generated'] = oneLine(event.title);
    else if (event.kind === 'user' && event.origin === 'prompt' && !found.firstPrompt) {
      const typed = event.blocks.find((block) => block.type === 'text' && !block.text.startsWith('<'));
      found.firstPrompt = typed?.type === 'text' ? oneLine(typed.text) : undefined;
    }
  }
}

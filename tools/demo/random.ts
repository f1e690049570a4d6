/** A seeded source of choices, so that one seed always gives one demo. */
export class Random {
  constructor(private state: number) {}

  /** From 0 up to 1. */
  next() {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return this.state / 2 ** 32;
  }

  chance(probability: number) {
    return this.next() < probability;
  }

  between(low: number, high: number) {
    return low + Math.floor(this.next() * (high - low + 1));
  }

  /** Mostly small and now and then large, as the sizes of files and outputs are. */
  size(low: number, high: number) {
    return Math.round(low * (high / low) ** (this.next() ** 1.5));
  }

  pick<T>(choices: readonly T[]) {
    return choices[this.between(0, choices.length - 1)];
  }

  hex(length: number) {
    return Array.from({ length }, () => this.between(0, 15).toString(16)).join('');
  }

  uuid() {
    return [8, 4, 4, 4, 12].map((length) => this.hex(length)).join('-');
  }
}

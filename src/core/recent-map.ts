/** Holds at least the last `size` keys that were set, and at most twice as many. Unlike a library's, it can be saved. */
export class RecentMap<Key, Value> {
  private newer = new Map<Key, Value>();
  private older = new Map<Key, Value>();

  constructor(private readonly size: number) {}

  get(key: Key): Value | undefined {
    return this.newer.get(key) ?? this.older.get(key);
  }

  set(key: Key, value: Value): void {
    if (this.newer.set(key, value).size >= this.size) [this.older, this.newer] = [this.newer, new Map()];
  }
}

import { RECENT_REQUESTS, type Request } from './history';

/** A thread's requests in the file's order, abandoned branches included. */
export class RequestLog {
  readonly kept: Request[] = [];
  /** Of a request that has been let go only the id stays, so that a late copy is not taken for a new one. */
  private readonly byId = new Map<string, Request | undefined>();

  constructor(private readonly keepsAll: boolean) {}

  get count(): number {
    return this.byId.size;
  }

  has(id: string): boolean {
    return this.byId.has(id);
  }

  get(id: string): Request | undefined {
    return this.byId.get(id);
  }

  push(request: Request): void {
    this.byId.set(request.call.id, request);
    if (this.kept.push(request) <= RECENT_REQUESTS || this.keepsAll) return;
    const oldest = this.kept.shift();
    if (!oldest) return;
    oldest.step = undefined;
    this.byId.set(oldest.call.id, undefined);
  }
}

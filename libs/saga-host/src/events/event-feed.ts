import type { Caller } from '@countersign/auth';
import type { sagas } from '@countersign/contracts';
import { Doorbell, Refusal, parseOrRefuse } from '@countersign/runtime';
import { z } from 'zod';
import { sagaName, type Definitions } from '../declared/definitions.js';
import { mayRead } from '../sagas.js';
import type { EventLog, StatusEvent } from './event-log.js';

const PAGE = 500;
const MAX_STREAMS = 200;
/** How often an idle stream moves its cursor on, which also keeps proxies from closing it. */
const HEARTBEAT_MS = 10_000;

const watchRequest = z.object({
  after: z.string().regex(/^\d{0,18}$/, 'must be a cursor from an earlier event'),
  saga: sagaName.or(z.literal('')),
});

/** Streams the events that a caller may see. It reads only as fast as the caller does. */
export class EventFeed {
  private streams = 0;

  constructor(
    private readonly log: EventLog,
    private readonly definitions: Definitions,
  ) {}

  /** The first message has no event, only the starting cursor. It ends on `ended`, or when the token expires. */
  async *watch(
    caller: Caller,
    request: sagas.WatchEventsRequest,
    ended: AbortSignal,
  ): AsyncGenerator<sagas.WatchEventsResponse> {
    const { after, saga } = parseOrRefuse(watchRequest, request);
    const [oldest, newest] = [await this.log.oldestCursor(), await this.log.newestCursor()];
    if (BigInt(after) > BigInt(newest))
      throw Refusal.ofField('invalid', 'after', `is past the newest event, ${newest}`);
    if (this.streams >= MAX_STREAMS)
      throw new Refusal('overloaded', `This node already serves ${MAX_STREAMS} streams.`);

    let cursor = after === '0' ? oldest : after || newest;
    requireKept(cursor, oldest);
    const news = new Doorbell();
    const stopListening = this.log.onLogged(news.ring);
    ended.addEventListener('abort', news.ring);
    this.streams++;
    try {
      let lastSentAt = 0;
      while (!ended.aborted && (caller.expiresAt?.getTime() ?? Infinity) > Date.now()) {
        if (Date.now() - lastSentAt >= HEARTBEAT_MS) {
          yield { event: undefined, cursor };
          lastSentAt = Date.now();
        }
        const page = await this.log.after(cursor, PAGE);
        if (page[0]) requireKept(cursor, String(BigInt(page[0].cursor) - 1n));
        for (const { initiator, reason, ...event } of await this.visible(page, caller, saga)) {
          yield { event: { ...event, reason: reason ?? undefined }, cursor: event.cursor };
        }
        cursor = page.at(-1)?.cursor ?? cursor;
        if (page.length < PAGE) await news.wait(HEARTBEAT_MS);
      }
    } finally {
      this.streams--;
      stopListening();
      ended.removeEventListener('abort', news.ring);
    }
  }

  private async visible(page: StatusEvent[], caller: Caller, only: string): Promise<StatusEvent[]> {
    const wanted = page.filter(({ saga }) => only === '' || saga === only);
    const names = [...new Set(wanted.map(({ saga }) => saga))];
    const definitions = await Promise.all(names.map((name) => this.definitions.named(name)));
    return wanted.filter((event) =>
      definitions.some((definition) => definition.name === event.saga && mayRead(definition, caller, event)),
    );
  }
}

/** A reader that has missed events is told so, and never just given the later ones. */
function requireKept(cursor: string, oldest: string): void {
  if (BigInt(cursor) >= BigInt(oldest)) return;
  throw Refusal.ofField('invalid', 'after', `is older than the events that are kept, which follow ${oldest}`);
}

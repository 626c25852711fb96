import { EventSourceParserStream } from 'eventsource-parser/stream';
import { ApiError, type Http } from '../http.js';
import type { StatusEvent } from '../types/payments.js';

export interface WatchOptions {
  /** The cursor of the last event that was handled; `'0'` for all. By default, from now on. */
  after?: string;
  saga?: string;
  signal?: AbortSignal;
}

const RECONNECT_MS = 500;

/** Reconnects by itself, from its cursor, until `signal` aborts or the service refuses it. */
export async function* watchEvents(
  http: Http,
  { after, saga, signal }: WatchOptions,
): AsyncGenerator<StatusEvent> {
  let cursor = after;
  while (!signal?.aborted) {
    try {
      const { body } = await http.send('GET', '/v1/events', { query: { after: cursor, saga }, signal });
      const reader = (body as ReadableStream<Uint8Array<ArrayBuffer>>)
        .pipeThrough(new TextDecoderStream())
        .pipeThrough(new EventSourceParserStream())
        .getReader();
      try {
        for (let next = await reader.read(); !next.done; next = await reader.read()) {
          cursor = next.value.id;
          if (next.value.event === undefined) yield JSON.parse(next.value.data) as StatusEvent;
        }
      } finally {
        await reader.cancel();
      }
    } catch (error) {
      if (error instanceof ApiError && error.status < 500 && error.status !== 429) throw error;
    }
    if (!signal?.aborted) await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}

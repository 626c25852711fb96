import { Readable } from 'node:stream';
import type { Caller } from '@countersign/auth';
import type { sagas } from '@countersign/contracts';
import { AllowSignedIn, CurrentCaller } from '@countersign/http';
import { Controller, Get, Headers, Inject, Query, Res, type OnModuleDestroy } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { API, type Api } from '../../api.js';

const filter = z.strictObject({ after: z.string().default(''), saga: z.string().default('') });

/** Server-sent events. Nest's own `@Sse` would buffer without bound for a slow reader. */
@Controller('v1/events')
export class EventsController implements OnModuleDestroy {
  private readonly stopping = new AbortController();

  constructor(@Inject(API) private readonly api: Api) {}

  @Get()
  @AllowSignedIn()
  async watch(
    @CurrentCaller() caller: Caller,
    @Query({ schema: filter }) { after, saga }: z.output<typeof filter>,
    @Headers('last-event-id') lastEventId: string | undefined,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const gone = new AbortController();
    reply.raw.once('close', () => gone.abort());
    const ended = AbortSignal.any([gone.signal, this.stopping.signal]);
    const messages = this.api.feed.watch(caller, { after: lastEventId ?? after, saga }, ended);
    // A refusal comes with the first message, while it can still be an HTTP status.
    const first = await messages.next();

    async function* lines(): AsyncGenerator<string> {
      if (!first.done) yield serverSentEvent(first.value);
      for await (const message of messages) yield serverSentEvent(message);
    }
    reply.raw.once('close', () => void messages.return(undefined));
    if (gone.signal.aborted) await messages.return(undefined);
    await reply
      .type('text/event-stream')
      .headers({ 'cache-control': 'no-store', 'x-accel-buffering': 'no', connection: 'close' })
      .send(Readable.from(lines(), { objectMode: false }));
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }
}

/** An event named `cursor` only moves the reader's place on. */
function serverSentEvent({ cursor, event }: sagas.WatchEventsResponse): string {
  return `id: ${cursor}\n${event ? '' : 'event: cursor\n'}data: ${JSON.stringify(event ?? { cursor })}\n\n`;
}

import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Caller } from '@countersign/auth';
import { Engine } from '@countersign/engine';
import { AllowSignedIn, CurrentCaller } from '@countersign/http';
import { Capacity, Doorbell } from '@countersign/runtime';
import { Controller, Get, Inject, Res, type OnModuleDestroy } from '@nestjs/common';
import type { FastifyReply } from 'fastify';

/** However busy the bank is, each reader reads again only this often. */
const LEAST_APART_MS = 1_000;
/** Makes up for a lost notification and for deadlines that pass, and shows the reader that the line is alive. */
const MOST_APART_MS = 20_000;
/** Half of a node's connections, so that readers cannot crowd out those who act. */
const MAX_STREAMS = 2_048;

/** Server-sent events that say "look again", and nothing more. The stream ends with the caller's token. */
@AllowSignedIn()
@Controller('process-api/changes')
export class ChangesController implements OnModuleDestroy {
  private readonly stopping = new AbortController();
  private readonly streams = new Capacity(MAX_STREAMS, 'streams');

  constructor(@Inject(Engine) private readonly engine: Engine) {}

  @Get()
  async watch(@CurrentCaller() caller: Caller, @Res() reply: FastifyReply): Promise<void> {
    if (reply.raw.closed) return;
    this.streams.enter();
    const gone = new AbortController();
    reply.raw.once('close', () => {
      this.streams.leave();
      gone.abort();
    });
    await reply
      .type('text/event-stream')
      .headers({ 'x-accel-buffering': 'no', connection: 'close' })
      .send(Readable.from(this.events(caller, AbortSignal.any([gone.signal, this.stopping.signal]))));
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }

  private async *events(caller: Caller, signal: AbortSignal): AsyncGenerator<string> {
    const bell = new Doorbell();
    const stop = this.engine.changes.listen(caller, bell.ring);
    signal.addEventListener('abort', bell.ring);
    try {
      while (!signal.aborted && Date.now() < (caller.expiresAt?.getTime() ?? Infinity)) {
        yield 'data: changed\n\n';
        await Promise.all([bell.wait(MOST_APART_MS), sleep(LEAST_APART_MS)]);
      }
    } finally {
      signal.removeEventListener('abort', bell.ring);
      stop();
    }
  }
}

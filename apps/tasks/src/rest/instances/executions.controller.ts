import type { Caller } from '@countersign/auth';
import { Engine, type Nudge, type Page, type Row } from '@countersign/engine';
import { AllowSignedIn, CurrentCaller } from '@countersign/http';
import { plainText } from '@countersign/runtime';
import { Body, Controller, Get, HttpCode, Inject, Param, Post, Put, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { given, givenIn } from '../flowable/variables.js';

const name = plainText(255).min(1);

const nudging = z.discriminatedUnion('action', [
  z.strictObject({ action: z.enum(['trigger', 'signal']), ...given }),
  z.strictObject({ action: z.literal('signalEventReceived'), signalName: name, ...given }),
  z.strictObject({ action: z.literal('messageEventReceived'), messageName: name, ...given }),
]);

const signalling = z
  .strictObject({ signalName: name, async: z.boolean().nullish(), ...given })
  .refine((body) => !body.async || !body.transientVariables?.length, {
    path: ['transientVariables'],
    error: 'cannot wait in a job: leave out async',
  });

@AllowSignedIn()
@Controller('process-api')
export class ExecutionsController {
  constructor(@Inject(Engine) private readonly engine: Engine) {}

  @Get('runtime/executions')
  list(@CurrentCaller() caller: Caller, @Query() query: unknown): Promise<Page> {
    return this.engine.list(caller, 'executions', query);
  }

  @Post('query/executions')
  @HttpCode(200)
  query(@CurrentCaller() caller: Caller, @Query() paging: object, @Body() filters?: object): Promise<Page> {
    return this.list(caller, { ...filters, ...paging });
  }

  @Get('runtime/executions/:id')
  get(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<Row> {
    return this.engine.get(caller, 'executions', id);
  }

  /** Answers with the execution, or with 204 if it has ended. */
  @Put('runtime/executions/:id')
  async nudge(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body({ schema: nudging }) body: z.output<typeof nudging>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Row | undefined> {
    await this.engine.events.deliver(caller, id, nudgeOf(body), givenIn(body));
    const [execution] = (await this.list(caller, { id })).data;
    if (!execution) void reply.status(204);
    return execution;
  }

  @Post('runtime/signals')
  async signal(
    @CurrentCaller() caller: Caller,
    @Body({ schema: signalling }) body: z.output<typeof signalling>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<void> {
    await this.engine.events.signal(caller, body.signalName, givenIn(body), body.async ?? false);
    void reply.status(body.async ? 202 : 204);
  }

  @Get('runtime/activity-instances')
  activities(@CurrentCaller() caller: Caller, @Query() query: unknown): Promise<Page> {
    return this.engine.list(caller, 'runningActivities', query);
  }

  @Post('query/activity-instances')
  @HttpCode(200)
  queryActivities(
    @CurrentCaller() caller: Caller,
    @Query() paging: object,
    @Body() filters?: object,
  ): Promise<Page> {
    return this.activities(caller, { ...filters, ...paging });
  }

  @Get('runtime/event-subscriptions')
  subscriptions(@CurrentCaller() caller: Caller, @Query() query: unknown): Promise<Page> {
    return this.engine.list(caller, 'subscriptions', query);
  }

  @Get('runtime/event-subscriptions/:id')
  subscription(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<Row> {
    return this.engine.get(caller, 'subscriptions', id);
  }
}

function nudgeOf(body: z.output<typeof nudging>): Nudge {
  if (body.action === 'signalEventReceived') return { kind: 'signal', name: body.signalName };
  return body.action === 'messageEventReceived'
    ? { kind: 'message', name: body.messageName }
    : { kind: 'trigger' };
}

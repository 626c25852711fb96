import type { Caller } from '@countersign/auth';
import { Allow, AllowSignedIn, CurrentCaller } from '@countersign/http';
import type { Declaration } from '@countersign/saga-host';
import { Body, Controller, Get, HttpCode, Inject, Param, Post, Put, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { ACCESS } from '../../access.js';
import { API, type Api } from '../../api.js';
import { sagaView, type SagaView } from '../../saga-view.js';
import { statusOfStart } from '../status-of-start.js';

const start = z.strictObject({ correlationId: z.string(), input: z.unknown() });
const anObject = z.looseObject({});

/** Each saga says who may start it and who may see it. */
@AllowSignedIn()
@Controller('v1/sagas/:name')
export class SagasController {
  constructor(@Inject(API) private readonly api: Api) {}

  @Put()
  @Allow(...ACCESS.declare)
  declare(
    @CurrentCaller() caller: Caller,
    @Param('name') name: string,
    @Body({ schema: anObject }) body: object,
  ): Promise<Declaration> {
    return this.api.host.definitions.declare(caller, { ...body, name });
  }

  @Post()
  async start(
    @CurrentCaller() caller: Caller,
    @Param('name') name: string,
    @Body({ schema: start }) { correlationId, input }: z.output<typeof start>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<SagaView> {
    const { host } = this.api;
    const { run, replayed } = await host.sagas.start(name, caller, { correlationId }, input);
    const view = sagaView(host, run, replayed);
    reply
      .status(statusOfStart(view))
      .header('location', `/v1/sagas/${run.saga}/${encodeURIComponent(run.correlationId)}`);
    return view;
  }

  @Get(':correlationId')
  async read(
    @CurrentCaller() caller: Caller,
    @Param('name') name: string,
    @Param('correlationId') id: string,
  ): Promise<SagaView> {
    return sagaView(this.api.host, await this.api.host.sagas.read(name, caller, id));
  }

  @Post(':correlationId/cancel')
  @HttpCode(200)
  async cancel(
    @CurrentCaller() caller: Caller,
    @Param('name') name: string,
    @Param('correlationId') id: string,
  ): Promise<SagaView> {
    return sagaView(this.api.host, await this.api.host.sagas.cancel(name, caller, id));
  }
}

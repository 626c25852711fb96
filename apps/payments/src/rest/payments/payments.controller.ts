import type { Caller } from '@countersign/auth';
import { Allow, CurrentCaller } from '@countersign/http';
import type { PaymentPage, PaymentView } from '@countersign/payments';
import { Body, Controller, Get, HttpCode, Inject, Param, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { ACCESS } from '../../access.js';
import { API, type Api } from '../../api.js';
import { statusOfStart } from '../status-of-start.js';

@Controller('v1/payments')
export class PaymentsController {
  constructor(@Inject(API) private readonly api: Api) {}

  @Post()
  @Allow(...ACCESS.pay)
  async initiate(
    @CurrentCaller() caller: Caller,
    @Body() body: unknown,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<PaymentView> {
    const payment = await this.api.payments.initiate(caller, body);
    reply
      .status(statusOfStart(payment))
      .header('location', `/v1/payments/${encodeURIComponent(payment.correlationId)}`);
    return payment;
  }

  @Get()
  @Allow(...ACCESS.read)
  search(@CurrentCaller() caller: Caller, @Query() query: object): Promise<PaymentPage> {
    return this.api.payments.search(caller, { ...query });
  }

  @Get(':correlationId')
  @Allow(...ACCESS.read)
  read(@CurrentCaller() caller: Caller, @Param('correlationId') correlationId: string): Promise<PaymentView> {
    return this.api.payments.read(caller, correlationId);
  }

  @Post(':correlationId/cancel')
  @HttpCode(200)
  @Allow(...ACCESS.cancel)
  cancel(
    @CurrentCaller() caller: Caller,
    @Param('correlationId') correlationId: string,
  ): Promise<PaymentView> {
    return this.api.payments.cancel(caller, correlationId);
  }
}

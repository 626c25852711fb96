import type { Caller } from '@countersign/auth';
import { Allow, CurrentCaller } from '@countersign/http';
import type { Operations, PastReconciliation, Reconciliation } from '@countersign/payments';
import { correlationId } from '@countersign/runtime';
import type { OpenReview } from '@countersign/saga-host';
import { Controller, Get, HttpCode, Inject, Param, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { ACCESS } from '../../access.js';
import { API, type Api } from '../../api.js';

const page = z.strictObject({
  after: correlationId.optional(),
  limit: z.coerce.number().int().min(1).max(1_000).default(1_000),
});

@Controller('v1')
export class OperationsController {
  constructor(@Inject(API) private readonly api: Api) {}

  @Get('reviews')
  @Allow(...ACCESS.inspect)
  async openReviews(
    @Query({ schema: page }) { after = '', limit }: z.output<typeof page>,
  ): Promise<{ items: OpenReview[] }> {
    return { items: await this.api.host.conversations.openAfter(after, limit) };
  }

  @Get('reconciliation')
  @Allow(...ACCESS.inspect)
  reconcile(@CurrentCaller() caller: Caller): Promise<Reconciliation> {
    return this.api.operations.reconcile(caller);
  }

  @Get('operations/reconciliation')
  @Allow(...ACCESS.inspect)
  async lastReconciliation(): Promise<{ last: PastReconciliation | undefined }> {
    return { last: await this.api.operations.lastReconciliation() };
  }

  @Get('operations/stuck')
  @Allow(...ACCESS.inspect)
  stuck(): ReturnType<Operations['stuck']> {
    return this.api.operations.stuck();
  }

  @Post('operations/stuck/:correlationId/retry')
  @HttpCode(204)
  @Allow(...ACCESS.operate)
  retry(@Param('correlationId') id: string): Promise<void> {
    return this.api.operations.retry(id);
  }

  @Get('operations/activity')
  @Allow(...ACCESS.inspect)
  activity(@Query() query: object): ReturnType<Operations['activity']> {
    return this.api.operations.activity({ ...query });
  }
}

import { Allow } from '@countersign/http';
import type { Reconciliation } from '@countersign/payments';
import { correlationId } from '@countersign/runtime';
import type { OpenReview } from '@countersign/saga-host';
import { Controller, Get, Inject, Query } from '@nestjs/common';
import { z } from 'zod';
import { ACCESS } from '../access.js';
import { API, type Api } from '../api.js';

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
  reconcile(): Promise<Reconciliation> {
    return this.api.reconcile();
  }
}

import type { Caller } from '@countersign/auth';
import type { screening } from '@countersign/contracts';
import { Allow, CurrentCaller } from '@countersign/http';
import type { Reconciliation } from '@countersign/payments';
import { correlationId } from '@countersign/runtime';
import type { OpenReview } from '@countersign/saga-host';
import { Body, Controller, Get, Inject, Param, Put, Query } from '@nestjs/common';
import { z } from 'zod';
import { ACCESS } from '../access.js';
import { API, type Api } from '../api.js';

/** Only the shape. Screening says what a good entry is. */
const watchlist = z.strictObject({
  entries: z.array(
    z.strictObject({
      id: z.string(),
      name: z.string(),
      aliases: z.array(z.string()).default([]),
      programmes: z.array(z.string()).default([]),
    }),
  ),
});

const page = z.strictObject({
  after: correlationId.optional(),
  limit: z.coerce.number().int().min(1).max(1_000).default(1_000),
});

@Controller('v1')
export class OperationsController {
  constructor(@Inject(API) private readonly api: Api) {}

  @Put('watchlists/:source')
  @Allow(...ACCESS.operate)
  replaceWatchlist(
    @CurrentCaller() { subject: actor }: Caller,
    @Param('source') source: string,
    @Body({ schema: watchlist }) { entries }: z.output<typeof watchlist>,
  ): Promise<screening.UpdateWatchlistResponse> {
    return this.api.domains.screening.updateWatchlist({ source, entries, actor });
  }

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

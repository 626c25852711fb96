import { Allow } from '@countersign/http';
import type { Operations } from '@countersign/payments';
import { Controller, Get, HttpCode, Inject, Param, Post, Query } from '@nestjs/common';
import { ACCESS } from '../access.js';
import { API, type Api } from '../api.js';

/** What the console's Operations pages show. */
@Controller('v1/operations')
export class WatchController {
  constructor(@Inject(API) private readonly api: Api) {}

  @Get('stuck')
  @Allow(...ACCESS.inspect)
  stuck(): ReturnType<Operations['stuck']> {
    return this.api.operations.stuck();
  }

  @Post('stuck/:correlationId/retry')
  @HttpCode(204)
  @Allow(...ACCESS.operate)
  retry(@Param('correlationId') correlationId: string): Promise<void> {
    return this.api.operations.retry(correlationId);
  }

  @Get('activity')
  @Allow(...ACCESS.inspect)
  activity(@Query() query: object): ReturnType<Operations['activity']> {
    return this.api.operations.activity({ ...query });
  }

  @Get('reconciliation')
  @Allow(...ACCESS.inspect)
  async lastReconciliation(): Promise<{ last: Awaited<ReturnType<Operations['lastReconciliation']>> }> {
    return { last: await this.api.operations.lastReconciliation() };
  }
}

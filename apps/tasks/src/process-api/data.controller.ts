import type { Caller } from '@countersign/auth';
import { Engine, type Page } from '@countersign/engine';
import { AllowSignedIn, CurrentCaller } from '@countersign/http';
import { Controller, Delete, Get, HttpCode, Inject, Param, Query } from '@nestjs/common';

/** What processes leave behind: their business records, and their history until it is purged. */
@AllowSignedIn()
@Controller('process-api')
export class DataController {
  constructor(@Inject(Engine) private readonly engine: Engine) {}

  @Get('data/:type')
  records(
    @CurrentCaller() caller: Caller,
    @Param('type') type: string,
    @Query() query: object,
  ): Promise<Page> {
    return this.engine.list(caller, 'records', { ...query, type });
  }

  @Delete('history/historic-process-instances/:id')
  @HttpCode(204)
  async purge(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    await this.engine.get(caller, 'historicInstances', id);
    await this.engine.retention.delete(caller, id);
  }
}

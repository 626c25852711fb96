import type { Caller } from '@countersign/auth';
import { Engine, type Page } from '@countersign/engine';
import { AllowSignedIn, CurrentCaller } from '@countersign/http';
import { Controller, Get, Inject, Param, Query } from '@nestjs/common';

/** The business records that processes write. */
@AllowSignedIn()
@Controller('process-api')
export class RecordsController {
  constructor(@Inject(Engine) private readonly engine: Engine) {}

  @Get('data/:type')
  records(
    @CurrentCaller() caller: Caller,
    @Param('type') type: string,
    @Query() query: object,
  ): Promise<Page> {
    return this.engine.list(caller, 'records', { ...query, type });
  }
}

import type { Caller } from '@countersign/auth';
import { Allow, CurrentCaller } from '@countersign/http';
import type { Timeline } from '@countersign/payments';
import { Controller, Get, Inject, Param } from '@nestjs/common';
import { ACCESS } from '../../access.js';
import { API, type Api } from '../../api.js';

@Controller('v1/timelines')
export class TimelinesController {
  constructor(@Inject(API) private readonly api: Api) {}

  @Get(':correlationId')
  @Allow(...ACCESS.read)
  read(@CurrentCaller() caller: Caller, @Param('correlationId') id: string): Promise<Timeline> {
    return this.api.timelines.read(caller, id);
  }
}

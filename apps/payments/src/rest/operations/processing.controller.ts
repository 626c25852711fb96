import type { Caller } from '@countersign/auth';
import { Allow, CurrentCaller } from '@countersign/http';
import type { Processing } from '@countersign/saga-host';
import { Body, Controller, Get, HttpCode, Inject, Post } from '@nestjs/common';
import { ACCESS } from '../../access.js';
import { API, type Api } from '../../api.js';

@Controller('v1/processing')
export class ProcessingController {
  constructor(@Inject(API) private readonly api: Api) {}

  @Get()
  @Allow(...ACCESS.inspect)
  state(): Promise<Processing> {
    return this.api.pause.state();
  }

  @Post('pause')
  @HttpCode(200)
  @Allow(...ACCESS.operate)
  pause(@CurrentCaller() { subject }: Caller, @Body() body: unknown): Promise<Processing> {
    return this.api.pause.pause(subject, body);
  }

  @Post('resume')
  @HttpCode(200)
  @Allow(...ACCESS.operate)
  resume(@CurrentCaller() { subject }: Caller): Promise<Processing> {
    return this.api.pause.resume(subject);
  }
}

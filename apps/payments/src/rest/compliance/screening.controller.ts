import { Readable } from 'node:stream';
import type { Caller } from '@countersign/auth';
import type { screening } from '@countersign/contracts';
import { Allow, CurrentCaller } from '@countersign/http';
import type { StoppedHit } from '@countersign/payments';
import { Body, Controller, Get, HttpCode, Inject, Param, Post, Query, StreamableFile } from '@nestjs/common';
import { ACCESS } from '../../access.js';
import { API, type Api } from '../../api.js';

@Controller('v1')
export class ScreeningController {
  constructor(@Inject(API) private readonly api: Api) {}

  /** A POST, so that the name stays out of URLs and the logs of proxies. */
  @Post('screenings')
  @HttpCode(200)
  @Allow(...ACCESS.readLists)
  screen(@Body() body: unknown): Promise<{ hit: boolean; matches: screening.Match[] }> {
    return this.api.compliance.screenName(body);
  }

  @Get('clearances')
  @Allow(...ACCESS.readHits)
  async clearances(@Query() query: object): Promise<{ items: screening.Clearance[] }> {
    return { items: await this.api.compliance.clearances(query) };
  }

  @Get('clearances/:id/uses')
  @Allow(...ACCESS.readHits)
  async uses(@Param('id') id: string, @Query() query: object): Promise<{ items: screening.ClearanceUse[] }> {
    return { items: await this.api.compliance.usesOfClearance({ ...query, id }) };
  }

  @Post('clearances/:id/revoke')
  @HttpCode(200)
  @Allow(...ACCESS.revokeClearances)
  revoke(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() body: object,
  ): Promise<screening.Clearance> {
    return this.api.compliance.revokeClearance(caller, { ...body, id });
  }

  @Get('hits')
  @Allow(...ACCESS.readHits)
  async hits(@Query() query: object): Promise<{ items: StoppedHit[] }> {
    return { items: await this.api.stoppedHits.page(query) };
  }

  @Get('hits.csv')
  @Allow(...ACCESS.readHits)
  async exportHits(@Query() query: object): Promise<StreamableFile> {
    const rows = Readable.from(await this.api.stoppedHits.csv(query), { objectMode: false });
    return new StreamableFile(rows, {
      type: 'text/csv; charset=utf-8',
      disposition: 'attachment; filename="hits.csv"',
    });
  }
}

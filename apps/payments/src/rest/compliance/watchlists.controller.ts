import type { Caller } from '@countersign/auth';
import type { screening } from '@countersign/contracts';
import { Allow, CurrentCaller, TakesFile, readForm } from '@countersign/http';
import type { ImportedList } from '@countersign/payments';
import { parseOrRefuse } from '@countersign/runtime';
import { LIST_LIMITS } from '@countersign/watchlist-files';
import { Body, Controller, Get, HttpCode, Inject, Param, Post, Put, Query, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { ACCESS } from '../../access.js';
import { API, type Api } from '../../api.js';

export const listUpload = z.strictObject({ source: z.string().optional() });

@Controller('v1/watchlists')
export class WatchlistsController {
  constructor(@Inject(API) private readonly api: Api) {}

  @Post()
  @HttpCode(200)
  @TakesFile()
  @Allow(...ACCESS.operate)
  async import(
    @CurrentCaller() caller: Caller,
    @Query() query: object,
    @Req() request: FastifyRequest,
  ): Promise<{ items: ImportedList[] }> {
    const { files, fields } = await readForm(request, { ...LIST_LIMITS, bytesEach: LIST_LIMITS.bytes });
    const { source } = parseOrRefuse(listUpload, { ...fields, ...query });
    return { items: await this.api.compliance.importLists(caller, files, source) };
  }

  @Put(':source')
  @Allow(...ACCESS.operate)
  replace(
    @CurrentCaller() caller: Caller,
    @Param('source') source: string,
    @Body() body: unknown,
  ): Promise<screening.WatchlistVersion> {
    return this.api.compliance.replaceList(caller, source, body);
  }

  @Get(['', ':source/versions'])
  @Allow(...ACCESS.readLists)
  async list(
    @Param() path: object,
    @Query() query: object,
  ): Promise<{ items: screening.WatchlistVersion[]; problems: screening.ListProblem[] }> {
    const { lists, problems } = await this.api.compliance.lists({ ...query, ...path });
    return { items: lists, problems };
  }

  @Get(':source/versions/:version/changes')
  @Allow(...ACCESS.readLists)
  async changes(@Param() path: object, @Query() query: object): Promise<{ items: screening.EntryChange[] }> {
    return { items: await this.api.compliance.difference({ ...query, ...path }) };
  }

  @Post(':source/versions/:version/decision')
  @HttpCode(200)
  @Allow(...ACCESS.decideLists)
  decide(
    @CurrentCaller() caller: Caller,
    @Param() path: object,
    @Body() body: object,
  ): Promise<screening.WatchlistVersion> {
    return this.api.compliance.decide(caller, { ...body, ...path });
  }
}

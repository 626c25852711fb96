import { Readable } from 'node:stream';
import type { Caller } from '@countersign/auth';
import { Allow, CurrentCaller } from '@countersign/http';
import type { StatementPage } from '@countersign/payments';
import { Controller, Get, Inject, Param, Query, StreamableFile } from '@nestjs/common';
import { ACCESS } from '../../access.js';
import { API, type Api } from '../../api.js';

@Controller('v1/accounts/:id/statement')
export class StatementsController {
  constructor(@Inject(API) private readonly api: Api) {}

  @Get()
  @Allow(...ACCESS.read)
  async read(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Query() query: { format?: unknown },
  ): Promise<StatementPage | StreamableFile> {
    const { statements } = this.api;
    if ((query.format ?? 'json') === 'json') return statements.page(caller, id, query);
    const { name, type, content } = await statements.file(caller, id, query);
    const disposition = `attachment; filename="${name}"`;
    return new StreamableFile(Readable.from(content, { objectMode: false }), { type, disposition });
  }
}

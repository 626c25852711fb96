import type { Caller } from '@countersign/auth';
import { Engine, type ListName, type Page, type Row, type Trail } from '@countersign/engine';
import { AllowSignedIn, CurrentCaller } from '@countersign/http';
import {
  Body,
  Controller,
  Delete,
  Get,
  HttpCode,
  Inject,
  NotFoundException,
  Param,
  Post,
  Query,
} from '@nestjs/common';

export const HISTORY_LISTS = new Map<string, ListName>([
  ['process-instances', 'historicInstances'],
  ['task-instances', 'historicTasks'],
  ['activity-instances', 'historicActivities'],
  ['variable-instances', 'historicVariables'],
]);

@AllowSignedIn()
@Controller('process-api')
export class HistoryController {
  constructor(@Inject(Engine) private readonly engine: Engine) {}

  @Get('history/historic-:kind')
  list(@CurrentCaller() caller: Caller, @Param('kind') kind: string, @Query() query: unknown): Promise<Page> {
    const list = HISTORY_LISTS.get(kind);
    if (!list)
      throw new NotFoundException(
        `History has only historic-${[...HISTORY_LISTS.keys()].join(', historic-')}.`,
      );
    return this.engine.list(caller, list, query);
  }

  @Post('query/historic-:kind')
  @HttpCode(200)
  query(
    @CurrentCaller() caller: Caller,
    @Param('kind') kind: string,
    @Query() paging: object,
    @Body() filters?: object,
  ): Promise<Page> {
    return this.list(caller, kind, { ...filters, ...paging });
  }

  @Get('history/historic-process-instances/:id')
  instance(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<Row> {
    return this.engine.get(caller, 'historicInstances', id);
  }

  @Delete('history/historic-process-instances/:id')
  @HttpCode(204)
  async purge(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    await this.engine.get(caller, 'historicInstances', id);
    await this.engine.retention.delete(caller, id);
  }

  @Get('history/historic-process-instances/:id/audit')
  audit(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<Trail> {
    return this.engine.auditTrail(caller, id);
  }

  @Get('history/historic-task-instances/:id')
  task(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<Row> {
    return this.engine.get(caller, 'historicTasks', id);
  }
}

import type { Caller } from '@countersign/auth';
import { Engine, notFound, time, type ListName, type Page, type Row } from '@countersign/engine';
import { AllowSignedIn, CurrentCaller } from '@countersign/http';
import {
  Body,
  Controller,
  Get,
  HttpCode,
  Inject,
  NotFoundException,
  Param,
  Post,
  Query,
} from '@nestjs/common';
import { z } from 'zod';

export const JOB_LISTS = new Map<string, ListName>([
  ['jobs', 'asyncJobs'],
  ['timer-jobs', 'timerJobs'],
  ['suspended-jobs', 'suspendedJobs'],
  ['deadletter-jobs', 'deadLetterJobs'],
]);

const acting = z.discriminatedUnion('action', [
  z.strictObject({ action: z.enum(['execute', 'move']) }),
  z.strictObject({ action: z.literal('reschedule'), dueDate: time }),
]);

@AllowSignedIn()
@Controller('process-api/management/:kind')
export class JobsController {
  constructor(@Inject(Engine) private readonly engine: Engine) {}

  @Get()
  list(@CurrentCaller() caller: Caller, @Param('kind') kind: string, @Query() query: unknown): Promise<Page> {
    return this.engine.list(caller, listOf(kind), query);
  }

  @Get(':id')
  get(@CurrentCaller() caller: Caller, @Param('kind') kind: string, @Param('id') id: string): Promise<Row> {
    return this.engine.get(caller, listOf(kind), id);
  }

  /** A job keeps its last failure's message, which names the element, and no stack. */
  @Get(':id/exception-stacktrace')
  async failure(
    @CurrentCaller() caller: Caller,
    @Param('kind') kind: string,
    @Param('id') id: string,
  ): Promise<string> {
    const { exceptionMessage } = await this.get(caller, kind, id);
    if (typeof exceptionMessage !== 'string') throw notFound('failure of the job', id);
    return exceptionMessage;
  }

  @Post(':id')
  @HttpCode(204)
  async act(
    @CurrentCaller() caller: Caller,
    @Param('kind') kind: string,
    @Param('id') id: string,
    @Body({ schema: acting }) body: z.output<typeof acting>,
  ): Promise<void> {
    await this.get(caller, kind, id);
    if (body.action === 'execute') await this.engine.jobs.execute(caller, id);
    else if (body.action === 'reschedule') await this.engine.jobs.release(caller, id, body.dueDate);
    else await this.engine.jobs.release(caller, id);
  }
}

function listOf(kind: string): ListName {
  const list = JOB_LISTS.get(kind);
  if (!list)
    throw new NotFoundException(`Under management there are only ${[...JOB_LISTS.keys()].join(', ')}.`);
  return list;
}

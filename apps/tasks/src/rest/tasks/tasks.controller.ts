import type { Caller } from '@countersign/auth';
import type { JsonObject } from '@countersign/bpmn';
import { Engine, notFound, time, type Move, type Page, type Row } from '@countersign/engine';
import { AllowSignedIn, CurrentCaller } from '@countersign/http';
import { plainText } from '@countersign/runtime';
import { Body, Controller, Get, HttpCode, Inject, Param, Post, Put, Query } from '@nestjs/common';
import { z } from 'zod';
import { given, givenIn } from '../flowable/variables.js';

const user = plainText(255);

/** Flowable's clients send every field with every action, mostly as null. */
const acting = z
  .strictObject({
    action: z.enum(['claim', 'unclaim', 'complete', 'delegate', 'resolve']),
    assignee: user.nullish(),
    ...given,
    outcome: z.null().optional(),
    formDefinitionId: z.null().optional(),
  })
  .refine(({ action, assignee }) => action !== 'delegate' || assignee, {
    path: ['assignee'],
    error: 'is required',
  })
  .refine(
    ({ action, ...body }) => givenIn(body).length === 0 || action === 'complete' || action === 'resolve',
    {
      path: ['variables'],
      error: 'are taken only by complete and resolve',
    },
  );

const millis = time.transform((date) => date.getTime());

const updating = z
  .strictObject({
    assignee: user.nullable(),
    owner: user.nullable(),
    name: plainText(255).nullable(),
    description: z.string().max(10_000).nullable(),
    category: plainText(255).nullable(),
    priority: z.int32(),
    dueDate: millis.nullable(),
    followUpDate: millis.nullable(),
  })
  .partial();

@AllowSignedIn()
@Controller('process-api')
export class TasksController {
  constructor(@Inject(Engine) private readonly engine: Engine) {}

  @Get('runtime/tasks')
  list(@CurrentCaller() caller: Caller, @Query() query: unknown): Promise<Page> {
    return this.engine.list(caller, 'openTasks', query);
  }

  @Post('query/tasks')
  @HttpCode(200)
  query(@CurrentCaller() caller: Caller, @Query() paging: object, @Body() filters?: object): Promise<Page> {
    return this.list(caller, { ...filters, ...paging });
  }

  @Get('runtime/tasks/:id')
  async get(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<Row> {
    const [task, { variables: _, ...detail }] = await Promise.all([
      this.engine.get(caller, 'openTasks', id),
      this.engine.tasks.detail(caller, id),
    ]);
    return { ...task, ...detail };
  }

  @Post('runtime/tasks/:id')
  @HttpCode(200)
  act(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body({ schema: acting }) body: z.output<typeof acting>,
  ): Promise<void> {
    return this.engine.tasks.act(caller, id, moveOf(body, caller), givenIn(body));
  }

  @Put('runtime/tasks/:id')
  async update(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body({ schema: updating }) { dueDate, followUpDate, ...changes }: z.output<typeof updating>,
  ): Promise<Row> {
    await this.engine.taskEdits.update(caller, id, {
      ...changes,
      ...(dueDate !== undefined && { dueAt: dueDate }),
      ...(followUpDate !== undefined && { followUpAt: followUpDate }),
    });
    return this.get(caller, id);
  }

  @Get('runtime/tasks/:id/form')
  async form(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<JsonObject> {
    const { form } = await this.engine.tasks.detail(caller, id);
    if (!form) throw notFound('form for the task', id);
    return form;
  }
}

function moveOf({ action, assignee }: z.output<typeof acting>, { subject }: Caller): Move {
  if (action !== 'claim' && action !== 'delegate') return { action };
  return assignee === null ? { action: 'unclaim' } : { action, assignee: assignee ?? subject };
}

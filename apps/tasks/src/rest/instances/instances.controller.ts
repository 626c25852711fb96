import type { Caller } from '@countersign/auth';
import { Engine, type Page, type Row } from '@countersign/engine';
import { AllowSignedIn, CurrentCaller } from '@countersign/http';
import { plainText } from '@countersign/runtime';
import { Body, Controller, Delete, Get, HttpCode, Inject, Param, Post, Put, Query } from '@nestjs/common';
import { z } from 'zod';
import { given, givenIn } from '../flowable/variables.js';

const starting = z
  .strictObject({
    processDefinitionKey: plainText(300).nullish(),
    processDefinitionId: plainText(300).nullish(),
    message: plainText(255).nullish(),
    businessKey: plainText(255).nullish(),
    name: plainText(255).nullish(),
    ...given,
    // Flowable's own request class sends these even when they are not set.
    tenantId: z.null().optional(),
    overrideDefinitionTenantId: z.null().optional(),
    startFormVariables: z.null().optional(),
    outcome: z.null().optional(),
    returnVariables: z.boolean().nullish(),
  })
  .refine(
    (body) =>
      [body.processDefinitionKey, body.processDefinitionId, body.message].filter(Boolean).length === 1,
    {
      path: ['processDefinitionKey'],
      error: 'exactly one of this, processDefinitionId and message is required',
    },
  );

const acting = z.strictObject({ action: z.enum(['suspend', 'activate']) });

const activityIds = z.array(plainText(255)).max(1_000);
const moving = z.strictObject({
  cancelActivityIds: activityIds.min(1),
  startActivityIds: activityIds.min(1),
});

const deleting = z.object({ deleteReason: plainText(1_000).optional() });

@AllowSignedIn()
@Controller('process-api')
export class InstancesController {
  constructor(@Inject(Engine) private readonly engine: Engine) {}

  @Post('runtime/process-instances')
  async start(
    @CurrentCaller() caller: Caller,
    @Body({ schema: starting }) body: z.output<typeof starting>,
  ): Promise<Row> {
    const { processDefinitionKey, processDefinitionId, message, businessKey = null, name = null } = body;
    const { id, definition, startedAt, ended, ...started } = await this.engine.instances.start(caller, {
      by: processDefinitionKey ? 'key' : message ? 'message' : 'id',
      definition: [processDefinitionKey, message, processDefinitionId].find(Boolean) ?? '',
      businessKey,
      name,
      variables: givenIn(body),
    });
    return {
      id,
      name,
      businessKey,
      processDefinitionId: definition.id,
      processDefinitionName: definition.model.name,
      processDefinitionDescription: definition.model.documentation,
      startUserId: caller.subject,
      startTime: startedAt,
      tenantId: '',
      suspended: false,
      ended,
      completed: ended,
      activityId: null,
      variables: body.returnVariables ? started.variables : [],
    };
  }

  @Get('runtime/process-instances')
  list(@CurrentCaller() caller: Caller, @Query() query: unknown): Promise<Page> {
    return this.engine.list(caller, 'runningInstances', query);
  }

  @Post('query/process-instances')
  @HttpCode(200)
  query(@CurrentCaller() caller: Caller, @Query() paging: object, @Body() filters?: object): Promise<Page> {
    return this.list(caller, { ...filters, ...paging });
  }

  @Get('runtime/process-instances/:id')
  get(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<Row> {
    return this.engine.get(caller, 'runningInstances', id);
  }

  @Put('runtime/process-instances/:id')
  async act(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body({ schema: acting }) { action }: z.output<typeof acting>,
  ): Promise<Row> {
    const before = await this.get(caller, id);
    await this.engine.instances.setSuspended(caller, id, action === 'suspend');
    return { ...before, suspended: action === 'suspend' };
  }

  /** Conditions are looked at after every command, so this is one that changes nothing else. */
  @Post('runtime/process-instances/:id/evaluate-conditions')
  @HttpCode(200)
  evaluateConditions(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.engine.variables.set(caller, id, []);
  }

  @Post('runtime/process-instances/:id/change-state')
  @HttpCode(200)
  changeState(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body({ schema: moving }) body: z.output<typeof moving>,
  ): Promise<void> {
    return this.engine.instances.changeState(caller, id, {
      cancel: body.cancelActivityIds,
      start: body.startActivityIds,
    });
  }

  @Delete('runtime/process-instances/:id')
  @HttpCode(204)
  delete(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Query({ schema: deleting }) { deleteReason }: z.output<typeof deleting>,
  ): Promise<void> {
    return this.engine.instances.delete(caller, id, deleteReason ?? `${caller.subject} deleted the process.`);
  }
}

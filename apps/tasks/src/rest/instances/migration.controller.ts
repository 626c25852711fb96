import type { Caller } from '@countersign/auth';
import { Engine, type MigrationRequest } from '@countersign/engine';
import { AllowSignedIn, CurrentCaller } from '@countersign/http';
import { plainText } from '@countersign/runtime';
import { Body, Controller, HttpCode, Inject, Param, Post } from '@nestjs/common';
import { z } from 'zod';

/** Flowable's migration document. */
const document = z
  .strictObject({
    toProcessDefinitionId: plainText(300).nullish(),
    toProcessDefinitionKey: plainText(300).nullish(),
    toProcessDefinitionVersion: z.int32().nullish(),
    activityMappings: z
      .array(z.strictObject({ fromActivityId: plainText(255), toActivityId: plainText(255) }))
      .max(1_000)
      .refine(
        (all) => new Set(all.map(({ fromActivityId }) => fromActivityId)).size === all.length,
        'maps an activity twice',
      )
      .nullish(),
  })
  .refine((body) => !body.toProcessDefinitionId !== !body.toProcessDefinitionKey, {
    path: ['toProcessDefinitionId'],
    error: 'either this or toProcessDefinitionKey is required, and not both',
  })
  .transform((body): MigrationRequest => ({
    to: body.toProcessDefinitionId
      ? { id: body.toProcessDefinitionId }
      : { key: body.toProcessDefinitionKey ?? '', version: body.toProcessDefinitionVersion ?? undefined },
    mapping: new Map(
      body.activityMappings?.map(({ fromActivityId, toActivityId }) => [fromActivityId, toActivityId]),
    ),
  }));

@AllowSignedIn()
@Controller('process-api/runtime/process-instances/:id')
export class MigrationController {
  constructor(@Inject(Engine) private readonly engine: Engine) {}

  @Post('migrate')
  @HttpCode(200)
  migrate(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body({ schema: document }) request: MigrationRequest,
  ): Promise<void> {
    return this.engine.migrations.migrate(caller, id, request);
  }

  @Post('validate-migration')
  @HttpCode(200)
  async validate(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body({ schema: document }) request: MigrationRequest,
  ): Promise<{ migrationValid: boolean; validationMessages: string[] }> {
    const validationMessages = await this.engine.migrations.validate(caller, id, request);
    return { migrationValid: validationMessages.length === 0, validationMessages };
  }
}

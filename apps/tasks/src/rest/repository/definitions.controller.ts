import { Roles, type Caller } from '@countersign/auth';
import type { JsonObject } from '@countersign/bpmn';
import { Engine, notFound, type Page, type Row } from '@countersign/engine';
import { Allow, AllowSignedIn, CurrentCaller } from '@countersign/http';
import { Body, Controller, Get, Inject, Param, Put, Query, StreamableFile } from '@nestjs/common';
import { z } from 'zod';
import { MODEL_READERS } from './catalogue.controller.js';
import { mediaTypeOf } from './media-types.js';

const suspending = z.strictObject({
  action: z.enum(['suspend', 'activate']),
  includeProcessInstances: z.boolean().nullish(),
  date: z.null().optional(),
  category: z.null().optional(),
});

@Allow(...MODEL_READERS)
@Controller('process-api/repository')
export class DefinitionsController {
  constructor(@Inject(Engine) private readonly engine: Engine) {}

  @Get('process-definitions')
  definitions(@CurrentCaller() caller: Caller, @Query() query: unknown): Promise<Page> {
    return this.engine.list(caller, 'definitions', query);
  }

  @Get('process-definitions/:id')
  @AllowSignedIn()
  definition(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<Row> {
    return this.engine.definition(caller, id);
  }

  @Put('process-definitions/:id')
  @Allow(Roles.modellers, Roles.operators)
  async suspend(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body({ schema: suspending }) { action, includeProcessInstances }: z.output<typeof suspending>,
  ): Promise<Row> {
    await this.definition(caller, id);
    await this.engine.deployments.setSuspended(
      caller,
      id,
      action === 'suspend',
      includeProcessInstances ?? false,
    );
    return this.definition(caller, id);
  }

  @Get('decisions')
  decisions(@CurrentCaller() caller: Caller, @Query() query: unknown): Promise<Page> {
    return this.engine.list(caller, 'decisions', query);
  }

  @Get('process-definitions/:id/resourcedata')
  @AllowSignedIn()
  async xml(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<StreamableFile> {
    const { deploymentId, resource } = await this.definition(caller, id);
    const name = resource as string;
    const content = await this.engine.resource(caller, deploymentId as string, name);
    return new StreamableFile(content, { type: mediaTypeOf(name) });
  }

  @Get('process-definitions/:id/start-form')
  @AllowSignedIn()
  async startForm(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<JsonObject> {
    const form = await this.engine.startForm(caller, id);
    if (!form) throw notFound('start form for the process definition', id);
    return form;
  }
}

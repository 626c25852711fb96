import { extname } from 'node:path';
import { Roles, type Caller } from '@countersign/auth';
import type { JsonObject } from '@countersign/bpmn';
import { Engine, notFound, type Page, type Row } from '@countersign/engine';
import { Allow, AllowSignedIn, CurrentCaller } from '@countersign/http';
import { commaList, parseOrRefuse, plainText } from '@countersign/runtime';
import {
  Body,
  Controller,
  Delete,
  Get,
  HttpCode,
  Inject,
  Param,
  Post,
  Put,
  Query,
  Req,
  StreamableFile,
} from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { MODEL_READERS } from './models.controller.js';
import { prose } from './people-content.js';
import { readUpload } from './uploads.js';

const deploymentIds = z.array(z.uuid().toLowerCase()).max(200);
export const proposal = z.object({
  deploymentName: plainText(255).optional(),
  note: prose(4_000).optional(),
  basedOn: commaList.pipe(deploymentIds).optional(),
  files: z.array(plainText(255)),
});
const verdict = z.discriminatedUnion('action', [
  z.object({ action: z.literal('approve'), including: deploymentIds.default([]) }),
  z.object({ action: z.literal('refuse'), reason: prose(4_000) }),
]);
const suspending = z.strictObject({
  action: z.enum(['suspend', 'activate']),
  includeProcessInstances: z.boolean().nullish(),
  date: z.null().optional(),
  category: z.null().optional(),
});
const deleting = z.object({ cascade: z.stringbool().default(false) });

/** An uploaded file is never served as something that a browser would run. */
const MEDIA_TYPES: Partial<Record<string, string>> = {
  '.bpmn': 'application/xml',
  '.xml': 'application/xml',
  '.dmn': 'text/xml',
  '.json': 'application/json',
  '.form': 'application/json',
  '.png': 'image/png',
};

@Allow(...MODEL_READERS)
@Controller('process-api/repository')
export class RepositoryController {
  constructor(@Inject(Engine) private readonly engine: Engine) {}

  /** The role is checked here as well, so that nobody else's upload is read. */
  @Post('deployments')
  @Allow(Roles.modellers)
  async deploy(
    @CurrentCaller() caller: Caller,
    @Req() request: FastifyRequest,
    @Query() query: object,
  ): Promise<Row> {
    const { resources, fields } = await readUpload(request);
    const files = resources.map(({ name }) => name);
    const { deploymentName, note, basedOn } = parseOrRefuse(proposal, { ...fields, ...query, files });
    const name = deploymentName ?? files[0]?.split('.')[0] ?? '';
    return this.deployment(
      caller,
      await this.engine.deployments.deploy(caller, name, resources, { note, basedOn }),
    );
  }

  @Get('deployments')
  deployments(@CurrentCaller() caller: Caller, @Query() query: unknown): Promise<Page> {
    return this.engine.list(caller, 'deployments', query);
  }

  @Get('deployments/:id')
  deployment(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<Row> {
    return this.engine.get(caller, 'deployments', id);
  }

  @Post('deployments/:id')
  @Allow(Roles.modellers, Roles.supervisors)
  @HttpCode(200)
  async judge(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body({ schema: verdict }) body: z.output<typeof verdict>,
  ): Promise<Row> {
    const { deployments, catalogue } = this.engine;
    if (body.action === 'approve') {
      await deployments.approve(caller, id, body.including);
      return this.deployment(caller, id);
    }
    await deployments.refuse(caller, id, body.reason);
    return catalogue.change(caller, id);
  }

  @Delete('deployments/:id')
  @Allow(Roles.modellers)
  @HttpCode(204)
  delete(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Query({ schema: deleting }) { cascade }: z.output<typeof deleting>,
  ): Promise<void> {
    return this.engine.deployments.delete(caller, id, cascade);
  }

  @Get('deployments/:id/resources')
  async resources(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
  ): Promise<{ id: string; mediaType: string; type: string }[]> {
    const { resources } = await this.deployment(caller, id);
    return (resources as string[]).map((name) => ({
      id: name,
      mediaType: mediaTypeOf(name),
      type: mediaTypeOf(name) === 'application/xml' ? 'processDefinition' : 'resource',
    }));
  }

  @Get('deployments/:id/resourcedata/:name')
  async resource(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Param('name') name: string,
  ): Promise<StreamableFile> {
    return new StreamableFile(await this.engine.resource(caller, id, name), { type: mediaTypeOf(name) });
  }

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
    return this.resource(caller, deploymentId as string, resource as string);
  }

  @Get('process-definitions/:id/start-form')
  @AllowSignedIn()
  async startForm(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<JsonObject> {
    const form = await this.engine.startForm(caller, id);
    if (!form) throw notFound('start form for the process definition', id);
    return form;
  }
}

function mediaTypeOf(name: string): string {
  return MEDIA_TYPES[extname(name).toLowerCase()] ?? 'application/octet-stream';
}

import { Roles, type Caller } from '@countersign/auth';
import { Engine, type Page, type Row } from '@countersign/engine';
import { Allow, CurrentCaller } from '@countersign/http';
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
  Query,
  Req,
  StreamableFile,
} from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { prose } from '../people-content.js';
import { readUpload } from '../uploads.js';
import { MODEL_READERS } from './catalogue.controller.js';
import { mediaTypeOf } from './media-types.js';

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
const deleting = z.object({ cascade: z.stringbool().default(false) });

@Allow(...MODEL_READERS)
@Controller('process-api/repository')
export class DeploymentsController {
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
}

import type { Caller } from '@countersign/auth';
import { Allow, CurrentCaller } from '@countersign/http';
import { RETURN_REASONS, type FollowUpKind, type FollowUpView } from '@countersign/payments';
import { Body, Controller, Get, HttpCode, Inject, Param, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { ACCESS } from '../../access.js';
import { API, type Api } from '../../api.js';
import { statusOfStart } from '../status-of-start.js';

abstract class FollowUpsController {
  protected abstract readonly kind: FollowUpKind;
  @Inject(API) private readonly api!: Api;

  @Post()
  @Allow(...ACCESS.followUp)
  async initiate(
    @CurrentCaller() caller: Caller,
    @Body() body: unknown,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<FollowUpView> {
    const view = await this.api.followUps.initiate(this.kind, caller, body);
    reply
      .status(statusOfStart(view))
      .header('location', `/v1/${this.kind}s/${encodeURIComponent(view.correlationId)}`);
    return view;
  }

  @Get(':correlationId')
  @Allow(...ACCESS.readFollowUp)
  read(@CurrentCaller() caller: Caller, @Param('correlationId') id: string): Promise<FollowUpView> {
    return this.api.followUps.read(this.kind, caller, id);
  }

  @Post(':correlationId/cancel')
  @HttpCode(200)
  @Allow(...ACCESS.followUp)
  cancel(@CurrentCaller() caller: Caller, @Param('correlationId') id: string): Promise<FollowUpView> {
    return this.api.followUps.cancel(this.kind, caller, id);
  }
}

@Controller('v1/returns')
export class ReturnsController extends FollowUpsController {
  protected readonly kind = 'return';
}

@Controller('v1/return-reasons')
export class ReturnReasonsController {
  @Get()
  @Allow(...ACCESS.read)
  list(): { items: { code: string; text: string }[] } {
    return { items: Object.entries(RETURN_REASONS).map(([code, text]) => ({ code, text })) };
  }
}

@Controller('v1/releases')
export class ReleasesController extends FollowUpsController {
  protected readonly kind = 'release';
}

import { Roles, type Caller } from '@countersign/auth';
import { Allow, CurrentCaller } from '@countersign/http';
import { plainText } from '@countersign/runtime';
import {
  Body,
  Controller,
  Get,
  HttpCode,
  Inject,
  Module,
  Param,
  Post,
  Query,
  type DynamicModule,
} from '@nestjs/common';
import { z } from 'zod';
import type { Alert } from './alerts.js';
import type { ParkedMessage, ParkedMessageDetail } from '../receiving/parked-messages.js';
import { Seam } from '../seam.js';

const id = z.string().regex(/^\d{1,18}$/, 'must be a number');
const byId = z.object({ id });
const page = z.object({ before: id.optional(), limit: z.coerce.number().int().min(1).max(200).default(50) });
const parkedPage = page.extend({ state: z.enum(['parked', 'replayed', 'discarded']).default('parked') });
const discarding = z.strictObject({ reason: plainText(500) });

@Controller('v1/seam')
class SeamController {
  constructor(@Inject(Seam) private readonly seam: Seam) {}

  @Get('alerts')
  @Allow(Roles.operators, Roles.auditors)
  async alerts(@Query({ schema: page }) query: z.output<typeof page>): Promise<{ items: Alert[] }> {
    return { items: await this.seam.alerts.list(query) };
  }

  @Get('parked-messages')
  @Allow(Roles.operators, Roles.auditors)
  async list(
    @Query({ schema: parkedPage }) query: z.output<typeof parkedPage>,
  ): Promise<{ items: ParkedMessage[] }> {
    return { items: await this.seam.parked.list(query) };
  }

  @Get('parked-messages/:id')
  @Allow(Roles.operators, Roles.auditors)
  read(@Param({ schema: byId }) path: z.output<typeof byId>): Promise<ParkedMessageDetail> {
    return this.seam.parked.read(path.id);
  }

  @Post('parked-messages/:id/replay')
  @HttpCode(200)
  @Allow(Roles.operators)
  replay(
    @Param({ schema: byId }) path: z.output<typeof byId>,
    @CurrentCaller() caller: Caller,
  ): Promise<ParkedMessageDetail> {
    return this.seam.parked.replay(path.id, caller);
  }

  @Post('parked-messages/:id/discard')
  @HttpCode(200)
  @Allow(Roles.operators)
  discard(
    @Param({ schema: byId }) path: z.output<typeof byId>,
    @Body({ schema: discarding }) body: z.output<typeof discarding>,
    @CurrentCaller() caller: Caller,
  ): Promise<ParkedMessageDetail> {
    return this.seam.parked.discard(path.id, caller, body.reason);
  }
}

/** The operators' routes, the same on both services. */
@Module({ controllers: [SeamController] })
export class SeamModule {
  static of(seam: Seam): DynamicModule {
    return { module: SeamModule, providers: [{ provide: Seam, useValue: seam }] };
  }
}

import type { Caller } from '@countersign/auth';
import { Engine, type Draft } from '@countersign/engine';
import { AllowSignedIn, CurrentCaller } from '@countersign/http';
import { Body, Controller, Delete, Get, HttpCode, Inject, Param, Put } from '@nestjs/common';
import { z } from 'zod';
import { variables } from '../flowable/variables.js';

const drafting = z.strictObject({ variables });

@AllowSignedIn()
@Controller('process-api/runtime/tasks/:id')
export class DraftsController {
  constructor(@Inject(Engine) private readonly engine: Engine) {}

  @Put('draft')
  saveDraft(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body({ schema: drafting }) body: z.output<typeof drafting>,
  ): Promise<Draft> {
    return this.engine.drafts.save(caller, id, body.variables);
  }

  @Get('draft')
  draft(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<Draft> {
    return this.engine.drafts.get(caller, id);
  }

  @Delete('draft')
  @HttpCode(204)
  discardDraft(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.engine.drafts.discard(caller, id);
  }
}

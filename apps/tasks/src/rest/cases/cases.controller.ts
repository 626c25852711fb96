import type { Caller } from '@countersign/auth';
import { Cases, type Case } from '@countersign/cases';
import type { Page } from '@countersign/engine';
import { AllowSignedIn, CurrentCaller } from '@countersign/http';
import { Controller, Get, Inject, Param, Query } from '@nestjs/common';

@AllowSignedIn()
@Controller('process-api/cases')
export class CasesController {
  constructor(@Inject(Cases) private readonly cases: Cases) {}

  @Get()
  list(@CurrentCaller() caller: Caller, @Query() query: Record<string, unknown>): Promise<Page<Case>> {
    return this.cases.list(caller, query);
  }

  @Get(':id')
  get(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<Case> {
    return this.cases.get(caller, id);
  }
}

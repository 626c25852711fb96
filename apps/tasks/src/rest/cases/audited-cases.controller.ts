import { Roles, type Caller } from '@countersign/auth';
import { TaskSide, exportCase, type CaseExport } from '@countersign/cases';
import { Allow, CurrentCaller } from '@countersign/http';
import { correlationId } from '@countersign/runtime';
import { Controller, Get, Inject, Param } from '@nestjs/common';

@Controller('v1/audit/cases')
export class AuditedCasesController {
  constructor(@Inject(TaskSide) private readonly side: TaskSide) {}

  @Get(':id')
  @Allow(Roles.auditors)
  export(
    @CurrentCaller() caller: Caller,
    @Param('id', { schema: correlationId }) id: string,
  ): Promise<CaseExport> {
    return exportCase(this.side, caller, id);
  }
}

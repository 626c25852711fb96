import { Roles, type Caller } from '@countersign/auth';
import { Allow, CurrentCaller } from '@countersign/http';
import { Controller, Get, Inject, Param } from '@nestjs/common';
import { API, type Api } from '../../api.js';
import { exportCase, type CaseExport } from '../../case-export.js';

@Controller('v1/audit/cases')
export class AuditedCasesController {
  constructor(@Inject(API) private readonly api: Api) {}

  @Get(':correlationId')
  @Allow(Roles.auditors)
  export(@CurrentCaller() caller: Caller, @Param('correlationId') id: string): Promise<CaseExport> {
    return exportCase(this.api, caller, id);
  }
}

import type { Caller } from '@countersign/auth';
import type { risk } from '@countersign/contracts';
import { Allow, CurrentCaller } from '@countersign/http';
import { Body, Controller, Get, Inject, Param, Put, Query } from '@nestjs/common';
import { ACCESS } from '../../access.js';
import { API, type Api } from '../../api.js';

@Controller('v1/risk-rules')
export class RiskRulesController {
  constructor(@Inject(API) private readonly api: Api) {}

  @Get()
  @Allow(...ACCESS.readRiskRules)
  inForce(): Promise<risk.RuleSet> {
    return this.api.riskRules.inForce();
  }

  @Put()
  @Allow(...ACCESS.setRiskRules)
  replace(@CurrentCaller() caller: Caller, @Body() body: unknown): Promise<risk.RuleSet> {
    return this.api.riskRules.replace(caller, body);
  }

  @Get('versions')
  @Allow(...ACCESS.readRiskRules)
  history(@Query() query: unknown): Promise<{ items: risk.RuleSet[] }> {
    return this.api.riskRules.history(query);
  }

  @Get('versions/:version')
  @Allow(...ACCESS.readRiskRules)
  read(@Param('version') version: string): Promise<risk.RuleSet> {
    return this.api.riskRules.read(version);
  }
}

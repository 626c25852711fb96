import type { Caller } from '@countersign/auth';
import type { payments } from '@countersign/contracts';
import { Allow, CurrentCaller } from '@countersign/http';
import { Controller, Get, Inject, Param, Query } from '@nestjs/common';
import { ACCESS } from '../../access.js';
import { API, type Api } from '../../api.js';

@Controller('v1')
export class LedgerController {
  constructor(@Inject(API) private readonly api: Api) {}

  @Get('accounts/:id/balance')
  @Allow(...ACCESS.read)
  balance(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Query() query: unknown,
  ): Promise<payments.RetrieveBalanceResponse> {
    return this.api.ledger.balance(caller, id, query);
  }

  @Get('accounts/:id/entries')
  @Allow(...ACCESS.read)
  entries(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Query() query: unknown,
  ): Promise<payments.ListEntriesResponse> {
    return this.api.ledger.entries(caller, id, query);
  }

  @Get('trial-balance')
  @Allow(...ACCESS.inspect)
  trialBalance(@Query() query: unknown): Promise<payments.RetrieveTrialBalanceResponse> {
    return this.api.ledger.trialBalance(query);
  }
}

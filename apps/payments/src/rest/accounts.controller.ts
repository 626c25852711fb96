import type { Caller } from '@countersign/auth';
import type { payments } from '@countersign/contracts';
import { Allow, CurrentCaller } from '@countersign/http';
import type { AccountView } from '@countersign/payments';
import { Body, Controller, Get, Inject, Param, Patch, Post } from '@nestjs/common';
import { ACCESS } from '../access.js';
import { API, type Api } from '../api.js';

@Controller('v1/accounts')
export class AccountsController {
  constructor(@Inject(API) private readonly api: Api) {}

  @Post()
  @Allow(...ACCESS.operate)
  open(@CurrentCaller() caller: Caller, @Body() body: unknown): Promise<AccountView> {
    return this.api.accounts.open(caller, body);
  }

  @Get(':id')
  @Allow(...ACCESS.read)
  read(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<AccountView> {
    return this.api.accounts.read(caller, id);
  }

  @Patch(':id')
  @Allow(...ACCESS.operate)
  change(@Param('id') id: string, @Body() body: unknown): Promise<AccountView> {
    return this.api.accounts.change(id, body);
  }

  @Post(':id/deposits')
  @Allow(...ACCESS.operate)
  deposit(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() body: unknown,
  ): Promise<payments.DepositResponse> {
    return this.api.accounts.deposit(caller, id, body);
  }
}

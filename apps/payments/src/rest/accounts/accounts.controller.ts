import type { Caller } from '@countersign/auth';
import type { payments } from '@countersign/contracts';
import { Allow, CurrentCaller } from '@countersign/http';
import type { AccountView } from '@countersign/payments';
import { Body, Controller, Get, HttpCode, Inject, Param, Patch, Post, Query } from '@nestjs/common';
import { ACCESS } from '../../access.js';
import { API, type Api } from '../../api.js';

@Controller('v1/accounts')
export class AccountsController {
  constructor(@Inject(API) private readonly api: Api) {}

  @Post()
  @Allow(...ACCESS.operate)
  open(@CurrentCaller() caller: Caller, @Body() body: unknown): Promise<AccountView> {
    return this.api.accounts.open(caller, body);
  }

  @Get()
  @Allow(...ACCESS.read)
  list(@CurrentCaller() caller: Caller, @Query() query: unknown): Promise<payments.ListAccountsResponse> {
    return this.api.accounts.list(caller, query);
  }

  @Get(':id')
  @Allow(...ACCESS.read)
  read(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<AccountView> {
    return this.api.accounts.read(caller, id);
  }

  @Patch(':id')
  @Allow(...ACCESS.operate)
  change(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() body: unknown,
  ): Promise<AccountView> {
    return this.api.accounts.change(caller, id, body);
  }

  @Post(':id/control')
  @HttpCode(200)
  @Allow(...ACCESS.operate)
  control(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() body: unknown,
  ): Promise<AccountView> {
    return this.api.accounts.control(caller, id, body);
  }

  @Get(':id/changes')
  @Allow(...ACCESS.staff)
  changes(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Query() query: unknown,
  ): Promise<payments.ListAccountChangesResponse> {
    return this.api.accounts.changes(caller, id, query);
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

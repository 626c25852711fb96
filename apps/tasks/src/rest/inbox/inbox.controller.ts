import type { Caller } from '@countersign/auth';
import { Engine, type InboxPage, type Person, type Startable } from '@countersign/engine';
import { AllowSignedIn, CurrentCaller } from '@countersign/http';
import { Body, Controller, Get, HttpCode, Inject, Param, Post, Put, Query } from '@nestjs/common';

/** What a person's working day needs, and Flowable has no route for. */
@AllowSignedIn()
@Controller('process-api')
export class InboxController {
  constructor(@Inject(Engine) private readonly engine: Engine) {}

  @Get('inbox')
  page(@CurrentCaller() caller: Caller, @Query() query: unknown): Promise<InboxPage> {
    return this.engine.inbox.page(caller, query);
  }

  @Post('inbox/next')
  @HttpCode(200)
  async takeNext(
    @CurrentCaller() caller: Caller,
    @Body() filter?: object,
  ): Promise<{ task: NonNullable<Awaited<ReturnType<Engine['inbox']['takeNext']>>> | null }> {
    return { task: (await this.engine.inbox.takeNext(caller, filter ?? {})) ?? null };
  }

  @Get('inbox/load')
  load(@CurrentCaller() caller: Caller): ReturnType<Engine['team']['load']> {
    return this.engine.team.load(caller);
  }

  @Get('people')
  async people(@CurrentCaller() caller: Caller): Promise<{ data: Person[] }> {
    return { data: await this.engine.team.people(caller) };
  }

  @Put('people/me')
  @HttpCode(204)
  introduce(@CurrentCaller() caller: Caller): Promise<void> {
    return this.engine.team.introduce(caller);
  }

  @Get('startable-definitions')
  async startable(@CurrentCaller() caller: Caller): Promise<{ data: Startable[] }> {
    return { data: await this.engine.startable(caller) };
  }

  @Get('activity/:instanceId')
  activity(
    @CurrentCaller() caller: Caller,
    @Param('instanceId') instanceId: string,
  ): ReturnType<Engine['activity']> {
    return this.engine.activity(caller, instanceId);
  }
}

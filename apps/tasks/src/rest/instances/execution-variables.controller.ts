import type { Caller } from '@countersign/auth';
import { Engine, describeVariables, notFound, type DescribedVariable } from '@countersign/engine';
import { AllowSignedIn, CurrentCaller } from '@countersign/http';
import { Refusal, parseOrRefuse } from '@countersign/runtime';
import { Body, Controller, Delete, Get, HttpCode, Inject, Param, Post, Put, Query } from '@nestjs/common';
import { z } from 'zod';
import { onlyLocal, scoped, sharedScope, variables, type Scoped } from '../flowable/variables.js';

const named = z.looseObject({ name: z.string() });

@AllowSignedIn()
@Controller([
  'process-api/runtime/process-instances/:id/variables',
  'process-api/runtime/executions/:id/variables',
])
export class ExecutionVariablesController {
  constructor(@Inject(Engine) private readonly engine: Engine) {}

  @Get()
  list(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Query({ schema: scoped }) { scope }: Scoped,
  ): Promise<DescribedVariable[]> {
    return this.engine.variables.list(caller, id, scope ?? undefined);
  }

  @Get(':name')
  async one(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Param('name') name: string,
    @Query({ schema: scoped }) query: Scoped,
  ): Promise<DescribedVariable> {
    const found = (await this.list(caller, id, query)).find((variable) => variable.name === name);
    if (!found) throw notFound('variable', name);
    return found;
  }

  @Post()
  create(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() body: unknown,
  ): Promise<DescribedVariable[]> {
    return this.set(caller, id, body, 'new');
  }

  @Put()
  @HttpCode(201)
  createOrUpdate(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() body: unknown,
  ): Promise<DescribedVariable[]> {
    return this.set(caller, id, body);
  }

  @Put(':name')
  async update(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Param('name') name: string,
    @Body({ schema: named }) body: z.output<typeof named>,
  ): Promise<DescribedVariable | undefined> {
    if (body.name !== name) throw Refusal.ofField('invalid', 'name', 'must be the name in the address');
    return (await this.set(caller, id, [body], 'existing'))[0];
  }

  @Delete()
  @HttpCode(204)
  removeAll(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Query({ schema: onlyLocal }) _query: unknown,
  ): Promise<void> {
    return this.engine.variables.remove(caller, id);
  }

  @Delete(':name')
  @HttpCode(204)
  remove(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Param('name') name: string,
    @Query({ schema: scoped }) { scope }: Scoped,
  ): Promise<void> {
    return this.engine.variables.remove(caller, id, name, scope ?? 'local');
  }

  private async set(
    caller: Caller,
    id: string,
    body: unknown,
    only?: 'new' | 'existing',
  ): Promise<DescribedVariable[]> {
    const given = parseOrRefuse(variables.min(1), body);
    const scope = sharedScope(body);
    await this.engine.variables.set(caller, id, given, { scope, only });
    return given.flatMap(({ name, value, type }) =>
      describeVariables({ [name]: value }, type ? { [name]: type } : {}, scope),
    );
  }
}

import type { Caller } from '@countersign/auth';
import { Engine, notFound, type DescribedVariable } from '@countersign/engine';
import { AllowSignedIn, CurrentCaller } from '@countersign/http';
import { parseOrRefuse } from '@countersign/runtime';
import { Body, Controller, Delete, Get, HttpCode, Inject, Param, Post, Put, Query } from '@nestjs/common';
import { onlyLocal, scoped, sharedScope, variables, type Scoped } from '../flowable/variables.js';

@AllowSignedIn()
@Controller('process-api/runtime/tasks/:id')
export class TaskVariablesController {
  constructor(@Inject(Engine) private readonly engine: Engine) {}

  @Get('variables')
  async list(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Query({ schema: scoped }) { scope }: Scoped,
  ): Promise<DescribedVariable[]> {
    return (await this.engine.tasks.detail(caller, id)).variables.filter(
      (variable) => !scope || variable.scope === scope,
    );
  }

  @Get('variables/:name')
  async one(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Param('name') name: string,
    @Query({ schema: scoped }) query: Scoped,
  ): Promise<DescribedVariable> {
    const found = (await this.list(caller, id, query)).find((variable) => variable.name === name);
    if (!found) throw notFound('variable of the task', name);
    return found;
  }

  @Post('variables')
  create(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() body: unknown,
  ): Promise<DescribedVariable[]> {
    return this.set(caller, id, body, true);
  }

  @Put('variables/:name')
  async update(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Param('name') name: string,
    @Body() body?: object,
  ): Promise<DescribedVariable | undefined> {
    await this.one(caller, id, name, { scope: parseOrRefuse(scoped, body).scope ?? 'local' });
    return (await this.set(caller, id, [{ ...body, name }], false))[0];
  }

  @Delete(['variables', 'variables/:name'])
  @HttpCode(204)
  remove(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Query({ schema: onlyLocal }) _query: unknown,
    @Param('name') name?: string,
  ): Promise<void> {
    return this.engine.taskEdits.removeVariables(caller, id, name);
  }

  private async set(
    caller: Caller,
    id: string,
    body: unknown,
    create: boolean,
  ): Promise<DescribedVariable[]> {
    const given = parseOrRefuse(variables.min(1), body);
    await this.engine.taskEdits.setVariables(caller, id, given, {
      local: sharedScope(body) === 'local',
      create,
    });
    const names = new Set(given.map(({ name }) => name));
    return (await this.list(caller, id, {})).filter(({ name }) => names.has(name));
  }
}

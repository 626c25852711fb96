import { Roles, type Caller } from '@countersign/auth';
import { Engine, type ModelChange, type Page, type Row } from '@countersign/engine';
import { Allow, CurrentCaller } from '@countersign/http';
import { Controller, Get, Inject, Param, Query } from '@nestjs/common';

/** Models and decision tables show how the bank decides, so no customer reads them. */
export const MODEL_READERS = [Roles.modellers, Roles.supervisors, Roles.operators, Roles.auditors];

/** The catalogue of models and of changes to them. */
@Allow(...MODEL_READERS)
@Controller('process-api/repository')
export class CatalogueController {
  constructor(@Inject(Engine) private readonly engine: Engine) {}

  @Get('catalogue')
  models(@CurrentCaller() caller: Caller, @Query() query: unknown): Promise<Page> {
    return this.engine.list(caller, 'models', query);
  }

  @Get('catalogue/:kind/:key')
  model(
    @CurrentCaller() caller: Caller,
    @Param('kind') kind: string,
    @Param('key') key: string,
  ): Promise<Row> {
    return this.engine.catalogue.model(caller, kind, key);
  }

  @Get('changes')
  changes(@CurrentCaller() caller: Caller, @Query() query: unknown): Promise<Page> {
    return this.engine.list(caller, 'changes', query);
  }

  @Get('changes/:id')
  change(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<ModelChange> {
    return this.engine.catalogue.change(caller, id);
  }
}

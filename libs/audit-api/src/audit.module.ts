import { AuditTrail, entryQuery, type Verification } from '@countersign/audit';
import { Roles } from '@countersign/auth';
import { Allow } from '@countersign/http';
import { commaList } from '@countersign/runtime';
import { Controller, Get, Inject, Module, Query, type DynamicModule } from '@nestjs/common';
import { z } from 'zod';

const witness = z
  .string()
  .regex(/^\d{1,10}:[0-9a-f]{64}$/, "must be a checkpoint's number, a colon and 64 hex digits");
const verifying = z.strictObject({ witness: commaList.pipe(z.array(witness).max(20)).default([]) });

@Controller('v1/audit')
class AuditController {
  constructor(@Inject(AuditTrail) private readonly trail: AuditTrail) {}

  @Get('entries')
  @Allow(Roles.auditors)
  entries(@Query({ schema: entryQuery }) query: z.output<typeof entryQuery>): ReturnType<AuditTrail['page']> {
    return this.trail.page(query);
  }

  @Get('verification')
  @Allow(Roles.auditors, Roles.operators)
  verify(@Query({ schema: verifying }) query: z.output<typeof verifying>): Promise<Verification> {
    return this.trail.verify(query.witness);
  }
}

/** The auditors' routes, the same on both services. */
@Module({ controllers: [AuditController] })
export class AuditModule {
  static of(trail: AuditTrail): DynamicModule {
    return { module: AuditModule, providers: [{ provide: AuditTrail, useValue: trail }] };
  }
}

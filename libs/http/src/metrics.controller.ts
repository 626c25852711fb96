import { Roles } from '@countersign/auth';
import { Metrics } from '@countersign/telemetry';
import { Controller, Get, Inject, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Allow } from './access.js';

/** Not for payers: a count of reviews that rises with their payment would tell them too much. */
@Controller('metrics')
export class MetricsController {
  constructor(@Inject(Metrics) private readonly metrics: Metrics) {}

  @Get()
  @Allow(Roles.monitoring, Roles.operators, Roles.auditors)
  async scrape(@Res({ passthrough: true }) reply: FastifyReply): Promise<string> {
    const text = await this.metrics.text();
    reply.type(this.metrics.contentType);
    return text;
  }
}

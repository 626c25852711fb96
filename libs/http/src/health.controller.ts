import { setTimeout } from 'node:timers/promises';
import { Controller, Get, Inject, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Public } from './access.js';

export const READINESS = Symbol('readiness');

/** Each check throws or rejects when its part is not ready. */
export type ReadinessChecks = Record<string, () => unknown>;

const CHECK_TIMEOUT_MS = 2_000;

@Public()
@Controller('health')
export class HealthController {
  constructor(@Inject(READINESS) private readonly checks: ReadinessChecks) {}

  @Get('live')
  live(): { status: 'up' } {
    return { status: 'up' };
  }

  @Get('ready')
  async ready(
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<{ status: 'up' | 'down'; checks: Record<string, string> }> {
    const results = await Promise.all(
      Object.entries(this.checks).map(async ([name, check]) => [name, await stateOf(check)] as const),
    );
    const ready = results.every(([, state]) => state === 'up');
    reply.status(ready ? 200 : 503);
    return { status: ready ? 'up' : 'down', checks: Object.fromEntries(results) };
  }
}

function stateOf(check: () => unknown): Promise<string> {
  const answered = Promise.resolve()
    .then(check)
    .then(
      () => 'up',
      () => 'down',
    );
  return Promise.race([answered, setTimeout(CHECK_TIMEOUT_MS, 'down', { ref: false })]);
}

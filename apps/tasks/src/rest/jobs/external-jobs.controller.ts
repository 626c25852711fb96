import type { Caller } from '@countersign/auth';
import { timeAfter } from '@countersign/bpmn';
import { Engine, type Page, type Row } from '@countersign/engine';
import { AllowSignedIn, CurrentCaller } from '@countersign/http';
import { plainText } from '@countersign/runtime';
import { Body, Controller, Get, HttpCode, Inject, Param, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { variables } from '../flowable/variables.js';

const MAX_MS = 30 * 86_400_000;

/** An ISO 8601 duration, or seconds, which is how Flowable's Java client may write one. */
const duration = z
  .union(
    [
      z.iso.duration().transform(millisecondsIn),
      z.number().transform((seconds) => Math.round(seconds * 1_000)),
    ],
    'must be a duration, such as PT10M',
  )
  .pipe(z.number().min(0).max(MAX_MS, 'must be at most 30 days'));

const worker = z.object({ workerId: plainText(255) });
const acquiring = worker.extend({
  topic: plainText(255),
  lockDuration: duration,
  numberOfTasks: z.int().min(1).max(100).nullish(),
});
const finishing = worker.extend({ variables: variables.nullish(), errorCode: plainText(255).nullish() });
const failing = worker.extend({
  errorMessage: z.string().nullish(),
  errorDetails: z.string().nullish(),
  retries: z.int32().nullish(),
  retryTimeout: duration.nullish(),
});

@AllowSignedIn()
@Controller('external-job-api')
export class ExternalJobsController {
  constructor(@Inject(Engine) private readonly engine: Engine) {}

  @Get('jobs')
  list(@CurrentCaller() caller: Caller, @Query() query: unknown): Promise<Page> {
    return this.engine.list(caller, 'externalJobs', query);
  }

  @Get('jobs/:id')
  get(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<Row> {
    return this.engine.get(caller, 'externalJobs', id);
  }

  @Post('acquire/jobs')
  @HttpCode(200)
  acquire(
    @CurrentCaller() caller: Caller,
    @Body({ schema: acquiring }) body: z.output<typeof acquiring>,
  ): Promise<Row[]> {
    const { workerId, topic, lockDuration, numberOfTasks } = body;
    return this.engine.externalJobs.acquire(
      { caller, workerId },
      { topic, lockMs: lockDuration, count: numberOfTasks ?? 1 },
    );
  }

  @Post('acquire/jobs/:id/complete')
  @HttpCode(204)
  complete(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body({ schema: finishing }) body: z.output<typeof finishing>,
  ): Promise<void> {
    return this.engine.externalJobs.finish({ caller, workerId: body.workerId }, id, body.variables ?? []);
  }

  @Post('acquire/jobs/:id/bpmnError')
  @HttpCode(204)
  bpmnError(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body({ schema: finishing }) body: z.output<typeof finishing>,
  ): Promise<void> {
    return this.engine.externalJobs.finish(
      { caller, workerId: body.workerId },
      id,
      body.variables ?? [],
      body.errorCode ?? '',
    );
  }

  /** To Flowable's clients, a negative number of retries means that they do not say. */
  @Post('acquire/jobs/:id/fail')
  @HttpCode(204)
  fail(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body({ schema: failing }) body: z.output<typeof failing>,
  ): Promise<void> {
    const { workerId, errorMessage, errorDetails, retries, retryTimeout } = body;
    return this.engine.externalJobs.fail({ caller, workerId }, id, {
      message: errorMessage ?? errorDetails ?? 'The worker gave no reason.',
      retries: typeof retries === 'number' && retries >= 0 ? retries : undefined,
      pauseMs: retryTimeout ?? undefined,
    });
  }

  @Post(['unacquire/jobs', 'unacquire/jobs/:id'])
  @HttpCode(204)
  release(
    @CurrentCaller() caller: Caller,
    @Body({ schema: worker }) { workerId }: z.output<typeof worker>,
    @Param('id') id?: string,
  ): Promise<void> {
    return this.engine.externalJobs.release({ caller, workerId }, id);
  }
}

function millisecondsIn(text: string): number {
  try {
    return timeAfter(text, 0);
  } catch {
    return MAX_MS + 1;
  }
}

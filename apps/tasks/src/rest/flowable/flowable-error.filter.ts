import { STATUS_CODES } from 'node:http';
import { StepError } from '@countersign/bpmn';
import { Denial, PartlyCommitted } from '@countersign/engine';
import { ProblemFilter, httpFailure, type HttpFailure } from '@countersign/http';
import { Catch, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';

export const FLOWABLE_PATHS = /^\/(process|external-job)-api/;

export const flowableError = z.object({
  message: z.string(),
  exception: z.string(),
  code: z.string().optional(),
  processInstanceId: z.string().optional(),
  problems: z
    .array(z.object({ field: z.string(), message: z.string() }))
    .readonly()
    .optional(),
});

/** Flowable's error body under `/process-api`, and problem documents elsewhere, as on the payment service. */
@Catch()
export class FlowableErrorFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    const http = host.switchToHttp();
    if (!FLOWABLE_PATHS.test(http.getRequest<FastifyRequest>().url)) {
      new ProblemFilter().catch(error, host);
      return;
    }
    const { status, detail, problems, headers } =
      error instanceof StepError ? stepFailure(error) : httpFailure(error, host);
    const phrase = STATUS_CODES[status] ?? '';
    void http
      .getResponse<FastifyReply>()
      .status(status)
      .headers(headers)
      .type('application/json')
      .send({
        message: phrase.charAt(0) + phrase.slice(1).toLowerCase(),
        exception: detail,
        code: error instanceof Denial ? error.code : error instanceof StepError ? 'step-failed' : undefined,
        processInstanceId: error instanceof PartlyCommitted ? error.instanceId : undefined,
        problems: problems.length > 0 ? problems : undefined,
      } satisfies z.output<typeof flowableError>);
  }
}

/** The model's fault and not the service's, so the caller is told what it was. */
function stepFailure(error: StepError): HttpFailure {
  const outcome =
    error instanceof PartlyCommitted
      ? `The instance ${error.instanceId} committed part of its work and waits as a dead letter`
      : 'Nothing was changed';
  return { status: 500, detail: `${outcome}, because ${error.message}`, problems: [], headers: {} };
}

import { STATUS_CODES } from 'node:http';
import { Catch, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { httpFailure } from './http-failure.js';

export const problem = z.looseObject({
  type: z.string(),
  title: z.string().optional(),
  status: z.int(),
  detail: z.string(),
  errors: z.array(z.object({ field: z.string(), detail: z.string() })),
});

/** Answers every failure with an RFC 9457 problem document; `errors` names the fields at fault. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    const { status, detail, problems, headers } = httpFailure(error, host);
    const errors = problems.map(({ field, message }) => ({ field, detail: message }));
    void host
      .switchToHttp()
      .getResponse<FastifyReply>()
      .status(status)
      .headers(headers)
      .type('application/problem+json')
      .send({ type: 'about:blank', title: STATUS_CODES[status], status, detail, errors } satisfies z.output<
        typeof problem
      >);
  }
}

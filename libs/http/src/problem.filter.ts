import { STATUS_CODES } from 'node:http';
import { Catch, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { httpFailure } from './http-failure.js';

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
      .send({ type: 'about:blank', title: STATUS_CODES[status], status, detail, errors });
  }
}

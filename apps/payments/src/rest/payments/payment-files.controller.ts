import { Readable } from 'node:stream';
import type { Caller } from '@countersign/auth';
import { Allow, CurrentCaller, TakesFile } from '@countersign/http';
import type { FileView, PaymentFiles } from '@countersign/payments';
import { Controller, Get, HttpCode, Inject, Param, Post, Query, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { ACCESS } from '../../access.js';
import { API, type Api } from '../../api.js';
import { uploadedFile } from './uploaded-file.js';

/** A problem document, which comes with the status 400. */
type RefusedFile = Record<string, unknown> & { file: FileView };

const XML = 'application/xml; charset=utf-8';

@Controller('v1/payment-files')
export class PaymentFilesController {
  constructor(@Inject(API) private readonly api: Api) {}

  /** Answers with the file as JSON, or with its pain.002 for a caller that accepts only XML. */
  @Post()
  @TakesFile()
  @Allow(...ACCESS.pay)
  async send(
    @CurrentCaller() caller: Caller,
    @Query() query: object,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<FileView | Readable | RefusedFile> {
    const file = await uploadedFile(request, (bytes, name) =>
      this.api.files.send(caller, bytes, { name, ...query }),
    );
    const status = statusOf(file);
    reply.status(status).header('location', `/v1/payment-files/${file.id}`);
    if (/^(application|text)\/xml\s*(;|$)/.test(request.headers.accept ?? ''))
      return this.report(caller, file.id, reply);
    if (file.status !== 'refused') return file;
    const detail = file.problems.map(({ message }) => message).join(' ');
    reply.type('application/problem+json');
    return {
      type: 'about:blank',
      title: 'Bad Request',
      status,
      detail,
      errors: [{ field: 'body', detail }],
      file,
    };
  }

  @Get()
  @Allow(...ACCESS.read)
  list(@CurrentCaller() caller: Caller, @Query() query: unknown): ReturnType<PaymentFiles['list']> {
    return this.api.files.list(caller, query);
  }

  @Get(':id')
  @Allow(...ACCESS.read)
  read(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<FileView> {
    return this.api.files.read(caller, id);
  }

  @Get(':id/lines')
  @Allow(...ACCESS.read)
  lines(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Query() query: unknown,
  ): ReturnType<PaymentFiles['lines']> {
    return this.api.files.lines(caller, id, query);
  }

  @Get(':id/report')
  @Allow(...ACCESS.read)
  async report(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Readable> {
    const pieces = await this.api.files.report(caller, id);
    reply.type(XML).header('content-disposition', `attachment; filename="${id}.pain.002.xml"`);
    return Readable.from(pieces, { objectMode: false });
  }

  @Post(':id/cancel')
  @HttpCode(200)
  @Allow(...ACCESS.cancel)
  cancel(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<FileView> {
    return this.api.files.cancel(caller, id);
  }
}

function statusOf({ status, replayed }: FileView & { replayed?: true }): number {
  if (status === 'refused') return 400;
  if (replayed) return 200;
  return status === 'completed' ? 201 : 202;
}

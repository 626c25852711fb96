import type { Caller } from '@countersign/auth';
import { Engine, TOPICS, type Topic } from '@countersign/engine';
import { AllowSignedIn, CurrentCaller } from '@countersign/http';
import { Refusal, parseOrRefuse, plainText } from '@countersign/runtime';
import {
  Body,
  Controller,
  Delete,
  Get,
  HttpCode,
  Inject,
  Param,
  Post,
  Req,
  Res,
  type StreamableFile,
} from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { asDownload, prose } from '../people-content.js';
import { readUpload } from '../uploads.js';

const topics = Object.keys(TOPICS) as Topic[];
const asking = z.discriminatedUnion('to', [
  z.strictObject({ to: z.literal('sender'), topics: z.array(z.enum(topics)).min(1).max(topics.length) }),
  z.strictObject({ to: z.literal('group'), group: plainText(255), text: prose(4_000) }),
]);
export const answering = z.strictObject({ text: prose(4_000) });
const named = z.object({ name: plainText(255) });

@AllowSignedIn()
@Controller('process-api')
export class QuestionsController {
  constructor(@Inject(Engine) private readonly engine: Engine) {}

  @Post('runtime/tasks/:task/questions')
  ask(
    @CurrentCaller() caller: Caller,
    @Param('task') task: string,
    @Body({ schema: asking }) question: z.output<typeof asking>,
  ): Promise<{ id: string }> {
    return this.engine.questions.ask(caller, task, question);
  }

  @Delete('runtime/tasks/:task/questions/:id')
  @HttpCode(204)
  withdraw(
    @CurrentCaller() caller: Caller,
    @Param('task') task: string,
    @Param('id') id: string,
  ): Promise<void> {
    return this.engine.questions.withdraw(caller, task, id);
  }

  @Get('questions')
  awaited(@CurrentCaller() caller: Caller): ReturnType<Engine['answers']['awaited']> {
    return this.engine.answers.awaited(caller);
  }

  /** JSON, or a multipart body with the field `text` and one file. */
  @Post('questions/:id/answer')
  @HttpCode(204)
  async answer(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Req() request: FastifyRequest,
  ): Promise<void> {
    // Nobody's upload is read unless they were asked.
    await this.engine.answers.caseIdOf(caller, id);
    const { resources, fields } = request.isMultipart()
      ? await readUpload(request)
      : { resources: [], fields: request.body };
    const [file, another] = resources;
    if (another) throw Refusal.ofField('invalid', 'file', 'must be one file');
    if (file) parseOrRefuse(named, file);
    await this.engine.answers.give(caller, id, { ...parseOrRefuse(answering, fields), file });
  }

  @Get('questions/:id/file')
  async file(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<StreamableFile> {
    return asDownload(reply, await this.engine.questions.file(caller, id));
  }
}

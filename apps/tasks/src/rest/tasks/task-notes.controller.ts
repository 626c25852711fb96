import type { Caller } from '@countersign/auth';
import { Engine, type Note } from '@countersign/engine';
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

const commenting = z.object({ message: prose(10_000) });
export const described = z.object({
  name: plainText(255),
  description: prose(4_000).nullish(),
  type: plainText(255).nullish(),
});
export const linked = described.extend({ externalUrl: z.url({ protocol: /^https?$/ }).max(2_000) });

type Noted = Record<'id' | 'taskId' | 'processInstanceId', string> & { time: Date };
type Comment = Noted & Record<'author' | 'message', string>;
type Attachment = Noted &
  Record<'name' | 'userId' | 'url', string> &
  Record<'description' | 'type' | 'externalUrl' | 'contentUrl', string | null>;

@AllowSignedIn()
@Controller('process-api')
export class TaskNotesController {
  constructor(@Inject(Engine) private readonly engine: Engine) {}

  @Post('runtime/tasks/:task/comments')
  async comment(
    @CurrentCaller() caller: Caller,
    @Param('task') task: string,
    @Body({ schema: commenting }) { message }: z.output<typeof commenting>,
  ): Promise<Comment> {
    return asComment(await this.engine.notes.add(caller, task, { kind: 'comment', message }));
  }

  @Get('runtime/tasks/:task/comments')
  async comments(@CurrentCaller() caller: Caller, @Param('task') task: string): Promise<Comment[]> {
    return (await this.engine.notes.list(caller, task, 'comment')).map(asComment);
  }

  @Get('runtime/tasks/:task/comments/:id')
  async oneComment(
    @CurrentCaller() caller: Caller,
    @Param('task') task: string,
    @Param('id') id: string,
  ): Promise<Comment> {
    return asComment(await this.engine.notes.one(caller, task, 'comment', id));
  }

  @Delete('runtime/tasks/:task/comments/:id')
  @HttpCode(204)
  removeComment(
    @CurrentCaller() caller: Caller,
    @Param('task') task: string,
    @Param('id') id: string,
  ): Promise<void> {
    return this.engine.notes.remove(caller, task, 'comment', id);
  }

  /** A file, as a multipart body, or a link, as JSON. The service never follows the link. */
  @Post('runtime/tasks/:task/attachments')
  async attach(
    @CurrentCaller() caller: Caller,
    @Param('task') task: string,
    @Req() request: FastifyRequest,
  ): Promise<Attachment> {
    // Nobody's upload is read unless they can see the task.
    await this.engine.notes.list(caller, task, 'attachment');
    const attachment = request.isMultipart() ? await readFile(request) : parseOrRefuse(linked, request.body);
    return asAttachment(
      await this.engine.notes.add(caller, task, { kind: 'attachment', ...attachment }),
      request,
    );
  }

  @Get('runtime/tasks/:task/attachments')
  async attachments(
    @CurrentCaller() caller: Caller,
    @Param('task') task: string,
    @Req() request: FastifyRequest,
  ): Promise<Attachment[]> {
    return (await this.engine.notes.list(caller, task, 'attachment')).map((note) =>
      asAttachment(note, request),
    );
  }

  @Get('runtime/tasks/:task/attachments/:id')
  async attachment(
    @CurrentCaller() caller: Caller,
    @Param('task') task: string,
    @Param('id') id: string,
    @Req() request: FastifyRequest,
  ): Promise<Attachment> {
    return asAttachment(await this.engine.notes.one(caller, task, 'attachment', id), request);
  }

  @Get('runtime/tasks/:task/attachments/:id/content')
  async content(
    @CurrentCaller() caller: Caller,
    @Param('task') task: string,
    @Param('id') id: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<StreamableFile> {
    return asDownload(reply, await this.engine.notes.content(caller, task, id));
  }

  @Delete('runtime/tasks/:task/attachments/:id')
  @HttpCode(204)
  detach(
    @CurrentCaller() caller: Caller,
    @Param('task') task: string,
    @Param('id') id: string,
  ): Promise<void> {
    return this.engine.notes.remove(caller, task, 'attachment', id);
  }
}

async function readFile(request: FastifyRequest): Promise<z.output<typeof described> & { content: Buffer }> {
  const { resources, fields } = await readUpload(request);
  const [file, another] = resources;
  if (!file || another) throw Refusal.ofField('invalid', 'file', 'An attachment is one file.');
  return { ...parseOrRefuse(described, { name: file.name, ...fields }), content: file.content };
}

function asComment({ hasContent: _, ...comment }: Note): Comment {
  return comment as Comment;
}

function asAttachment({ author, hasContent, ...note }: Note, { protocol, host }: FastifyRequest): Attachment {
  const url = `${protocol}://${host}/process-api/runtime/tasks/${note.taskId as string}/attachments/${note.id}`;
  return {
    description: null,
    type: null,
    externalUrl: null,
    ...note,
    userId: author,
    url,
    contentUrl: hasContent ? `${url}/content` : null,
  } as Attachment;
}

import type { Caller } from '@countersign/auth';
import { Engine, notFound } from '@countersign/engine';
import { AllowSignedIn, CurrentCaller } from '@countersign/http';
import { Refusal, parseOrRefuse, plainText } from '@countersign/runtime';
import { Body, Controller, Delete, Get, HttpCode, Inject, Param, Post } from '@nestjs/common';
import { z } from 'zod';

const type = z.enum(['candidate', 'assignee', 'owner']);
const family = z.enum(['users', 'groups']);
const linking = z
  .object({
    type,
    user: plainText(255).nullable().default(null),
    group: plainText(255).nullable().default(null),
  })
  .refine(({ user, group }) => (user === null) !== (group === null), {
    path: ['user'],
    error: 'or group is required, and not both',
  });
const address = z.object({ family: family.optional(), name: z.string().optional(), type: type.optional() });

type Link = z.output<typeof linking>;

@AllowSignedIn()
@Controller('process-api/runtime/tasks/:id/identitylinks')
export class IdentityLinksController {
  constructor(@Inject(Engine) private readonly engine: Engine) {}

  @Get(['', ':family'])
  async list(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Param() params: object,
  ): Promise<Link[]> {
    const wanted = parseOrRefuse(address, params);
    const task = await this.engine.get(caller, 'openTasks', id);
    const users = [
      ...(['assignee', 'owner'] as const).flatMap((kind) =>
        task[kind] ? { type: kind, user: task[kind] as string, group: null } : [],
      ),
      ...(task.candidateUsers as string[]).map((user) => ({ type: 'candidate' as const, user, group: null })),
    ];
    const groups = (task.candidateGroups as string[]).map((group) => ({
      type: 'candidate' as const,
      user: null,
      group,
    }));
    return [...(wanted.family === 'groups' ? [] : users), ...(wanted.family === 'users' ? [] : groups)];
  }

  @Get(':family/:name/:type')
  async one(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Param() params: object,
  ): Promise<Link> {
    const wanted = parseOrRefuse(address, params);
    const link = (await this.list(caller, id, params)).find(
      (held) => held.type === wanted.type && (held.user ?? held.group) === wanted.name,
    );
    if (!link) throw notFound('identity link', wanted.name ?? '');
    return link;
  }

  @Post()
  async add(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body({ schema: linking }) link: Link,
  ): Promise<Link> {
    await this.set(caller, id, link, true);
    return link;
  }

  @Delete(':family/:name/:type')
  @HttpCode(204)
  async remove(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Param() params: object,
  ): Promise<void> {
    await this.set(caller, id, await this.one(caller, id, params), false);
  }

  private set(caller: Caller, id: string, { type: kind, user, group }: Link, wanted: boolean): Promise<void> {
    const { taskEdits } = this.engine;
    if (kind === 'candidate') {
      return taskEdits.setCandidate(
        caller,
        id,
        { family: user ? 'users' : 'groups', name: user ?? group ?? '' },
        wanted,
      );
    }
    if (!user) throw Refusal.ofField('invalid', 'type', 'must be candidate, for a group');
    return taskEdits.update(caller, id, { [kind]: wanted ? user : null });
  }
}

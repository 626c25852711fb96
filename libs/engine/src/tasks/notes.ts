import { createHash } from 'node:crypto';
import type { Caller } from '@countersign/auth';
import { queryWith } from '@countersign/database';
import { Refusal } from '@countersign/runtime';
import { v7 as orderedUuid } from 'uuid';
import { visibleTo } from '../access.js';
import type { EngineContext } from '../context.js';
import { notAllowed, notFound } from '../denial.js';
import { asUuid } from '../ids.js';
import { workOn } from './open-task.js';

export type NoteKind = 'comment' | 'attachment';

export type NewNote =
  | { kind: 'comment'; message: string }
  | {
      kind: 'attachment';
      name: string;
      description?: string | null;
      type?: string | null;
      externalUrl?: string;
      content?: Buffer;
    };

export type Note = Record<string, unknown> & { id: string; author: string; hasContent: boolean };

const MOST = { comment: 1_000, attachment: 50 };

/** Comments and attachments. They are written while a task is open, and read for as long as its history is kept. */
export class Notes {
  constructor(private readonly context: EngineContext) {}

  async add(caller: Caller, taskId: string, note: NewNote): Promise<Note> {
    const id = orderedUuid();
    const { kind, content = null, ...detail } = { content: undefined, ...note };
    await workOn(this.context, caller, taskId, `add a ${kind} to`, async ({ command, task }) => {
      const added = await command.tx.query(
        `INSERT INTO task_notes SELECT $1, $2, $3, $4, $5, $6, $7, $8
         WHERE (SELECT count(*) FROM task_notes WHERE task_id = $2 AND kind = $4) < $9 RETURNING id`,
        [
          id,
          task.id,
          command.instance.id,
          kind,
          caller.subject,
          new Date(this.context.now()),
          JSON.stringify(detail),
          content,
          MOST[kind],
        ],
      );
      if (added.length === 0) throw new Refusal('conflict', `A task may have ${MOST[kind]} ${kind}s.`);
      const sha256 = content ? createHash('sha256').update(content).digest('hex') : undefined;
      command.audit({ ...detail, type: `${kind}-added`, task: task.id, id, sha256 });
    });
    return this.one(caller, taskId, kind, id);
  }

  /** Newest first. */
  async list(caller: Caller, taskId: string, kind: NoteKind, id?: string): Promise<Note[]> {
    const { db } = this.context;
    const [task] = await queryWith<{ id: string; instance_id: string }>(
      db,
      (bind) => `SELECT t.id, t.instance_id FROM tasks t JOIN instances i ON i.id = t.instance_id
        WHERE t.id = ${bind(asUuid(taskId))} AND ${visibleTo(caller, bind)}`,
    );
    if (!task) throw notFound('task', taskId);
    const rows = await db.query<Note & { detail: object }>(
      `SELECT id, author, at AS time, detail, content IS NOT NULL AS "hasContent" FROM task_notes
       WHERE task_id = $1 AND kind = $2 AND id = coalesce($3, id) ORDER BY id DESC`,
      [task.id, kind, id === undefined ? null : asUuid(id)],
    );
    return rows.map(({ detail, ...row }) => ({
      ...detail,
      ...row,
      taskId: task.id,
      processInstanceId: task.instance_id,
    }));
  }

  async one(caller: Caller, taskId: string, kind: NoteKind, id: string): Promise<Note> {
    const [note] = await this.list(caller, taskId, kind, id);
    if (!note) throw notFound(kind, id);
    return note;
  }

  async content(caller: Caller, taskId: string, id: string): Promise<{ name: string; content: Buffer }> {
    const { name } = await this.one(caller, taskId, 'attachment', id);
    const [row] = await this.context.db.query<{ content: Buffer | null }>(
      'SELECT content FROM task_notes WHERE id = $1',
      [id],
    );
    if (!row?.content) throw notFound('content for the attachment', id);
    return { name: name as string, content: row.content };
  }

  async remove(caller: Caller, taskId: string, kind: NoteKind, id: string): Promise<void> {
    const { author } = await this.one(caller, taskId, kind, id);
    await workOn(this.context, caller, taskId, `remove a ${kind} of`, ({ command, task }) => {
      if (command.instance.review) throw notAllowed(`A review keeps every ${kind}.`);
      if (author !== caller.subject) throw notAllowed(`Only its author removes a ${kind}.`);
      command.tx.send('DELETE FROM task_notes WHERE id = $1', [id]);
      command.audit({ type: `${kind}-removed`, task: task.id, id });
    });
  }
}

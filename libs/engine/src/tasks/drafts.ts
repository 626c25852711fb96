import type { Caller } from '@countersign/auth';
import type { Variable } from '@countersign/bpmn';
import { Refusal } from '@countersign/runtime';
import type { EngineContext } from '../context.js';
import { Denial, notFound } from '../denial.js';
import { checkSubmission } from './submission.js';
import type { Tasks } from './tasks.js';

export interface Draft {
  variables: Variable[];
  savedAt: Date;
}

const MAX_CHARACTERS = 1_000_000;

/** What a person has typed so far. It is theirs alone, commits by itself, and is no part of the process. */
export class Drafts {
  constructor(
    private readonly context: EngineContext,
    private readonly tasks: Tasks,
  ) {}

  /** Only the names are checked, since a value may be half typed. */
  async save(caller: Caller, taskId: string, variables: Variable[]): Promise<Draft> {
    const { id, fields, whyNot } = await this.tasks.detail(caller, taskId);
    if (whyNot && whyNot.code !== 'delegated') throw new Denial(whyNot);
    checkSubmission(variables, { form: undefined, fields: fields ?? undefined, decisions: [] });
    const text = JSON.stringify(variables);
    if (text.length > MAX_CHARACTERS)
      throw new Refusal('too-large', `A draft may have ${MAX_CHARACTERS} characters.`);
    const savedAt = new Date(this.context.now());
    await this.context.db.query(
      `INSERT INTO task_drafts SELECT id, $2, root_id, $3, $4 FROM tasks WHERE id = $1
       ON CONFLICT (task_id, author) DO UPDATE SET saved_at = excluded.saved_at, variables = excluded.variables`,
      [id, caller.subject, savedAt, text],
    );
    return { variables, savedAt };
  }

  async get(caller: Caller, taskId: string): Promise<Draft> {
    const { id } = await this.tasks.detail(caller, taskId);
    const [draft] = await this.context.db.query<Draft>(
      'SELECT variables, saved_at AS "savedAt" FROM task_drafts WHERE task_id = $1 AND author = $2',
      [id, caller.subject],
    );
    if (!draft) throw notFound('draft of yours for the task', taskId);
    return draft;
  }

  async discard(caller: Caller, taskId: string): Promise<void> {
    const { id } = await this.tasks.detail(caller, taskId);
    await this.context.db.query('DELETE FROM task_drafts WHERE task_id = $1 AND author = $2', [
      id,
      caller.subject,
    ]);
  }
}

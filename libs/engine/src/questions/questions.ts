import type { Caller } from '@countersign/auth';
import { queryWith, sql, type Queryable } from '@countersign/database';
import { Refusal } from '@countersign/runtime';
import { v7 as orderedUuid } from 'uuid';
import { principal, visibleTo } from '../access.js';
import type { EngineContext } from '../context.js';
import { notFound } from '../denial.js';
import { asUuid } from '../ids.js';
import { summaryOf } from '../inbox/summary.js';
import { workOn } from '../tasks/open-task.js';
import type { Review } from '../tasks/review.js';
import { TOPICS, type Topic } from './topics.js';

export type NewQuestion = { to: 'sender'; topics: Topic[] } | { to: 'group'; group: string; text: string };

/** A question as those who can see its case see it. */
export interface Question {
  id: string;
  /** Null if it was put to the sender. */
  group: string | null;
  lines: string[];
  askedBy: string;
  askedAt: Date;
  state: 'open' | 'answered' | 'withdrawn';
  closedBy: string | null;
  closedAt: Date | null;
  answer: string | null;
  fileName: string | null;
}

export interface Askable {
  sender: boolean;
  topics: Record<string, string>;
  groups: readonly string[];
}

const MOST_PER_CASE = 20;

const ofCase = sql<Question>(`
  SELECT id, substring(addressee FROM '^g:(.*)') AS "group", lines, asked_by AS "askedBy", asked_at AS "askedAt", state,
    closed_by AS "closedBy", closed_at AS "closedAt", answer, file_name AS "fileName"
  FROM questions WHERE root_id = $1 ORDER BY id`);

export function questionsOf(db: Queryable, rootId: string): Promise<Question[]> {
  return db.query(ofCase, [rootId]);
}

/** A model that started a payment is nobody to ask. */
export function askable({ questionGroups }: EngineContext, { initiator }: Review): Askable {
  return {
    sender: initiator !== '' && !initiator.startsWith('model:'),
    topics: TOPICS,
    groups: questionGroups,
  };
}

/** Requests for more information, as the reviewers make them. A question stops neither the deadline nor a decision. */
export class Questions {
  constructor(private readonly context: EngineContext) {}

  async ask(caller: Caller, taskId: string, question: NewQuestion): Promise<{ id: string }> {
    const id = orderedUuid();
    await workOn(this.context, caller, taskId, 'ask about', async ({ command, execution, task, review }) => {
      if (!review) throw new Refusal('conflict', 'Only a review takes questions.');
      const { tx, instance } = command;
      const { addressee, lines } = worded(question, review, askable(this.context, review));
      if ((await questionsOf(tx, instance.id)).length >= MOST_PER_CASE) {
        throw new Refusal('conflict', `A case may have ${MOST_PER_CASE} questions.`);
      }
      const { counterparty, amount, currency } = summaryOf(execution, task, true);
      const about = JSON.stringify({
        businessKey: execution.process.businessKey,
        counterparty,
        amount,
        currency,
      });
      tx.send("INSERT INTO questions VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 'open')", [
        ...[id, instance.id, new Date(execution.now), caller.subject],
        ...[addressee, review.initiator, lines, about],
      ]);
      command.audit({ type: 'question-asked', task: task.id, id, to: addressee, lines });
      this.context.changes.announceTo(tx, [addressee]);
    });
    return { id };
  }

  /** Anybody who could ask one may withdraw one, since the asker may be away. */
  withdraw(caller: Caller, taskId: string, id: string): Promise<void> {
    return workOn(this.context, caller, taskId, 'withdraw a question of', async ({ command, execution }) => {
      const [withdrawn] = await command.tx.query<{ addressee: string }>(
        `UPDATE questions SET state = 'withdrawn', closed_at = $3, closed_by = $4
         WHERE id = $1 AND root_id = $2 AND state = 'open' RETURNING addressee`,
        [asUuid(id), command.instance.id, new Date(execution.now), caller.subject],
      );
      if (!withdrawn) throw notFound('question that is still open', id);
      command.audit({ type: 'question-withdrawn', id });
      this.context.changes.announceTo(command.tx, [withdrawn.addressee]);
    });
  }

  /** The file that came with an answer, for those who can see the case. */
  async file(caller: Caller, id: string): Promise<{ name: string; content: Buffer }> {
    const [file] = await queryWith<{ name: string; content: Buffer }>(
      this.context.db,
      (
        bind,
      ) => `SELECT file_name AS name, file AS content FROM questions q JOIN instances i ON i.id = q.root_id
        WHERE q.id = ${bind(asUuid(id))} AND file IS NOT NULL AND ${visibleTo(caller, bind)}`,
    );
    if (!file) throw notFound('file for the question', id);
    return file;
  }
}

function worded(question: NewQuestion, { initiator }: Review, { sender, groups }: Askable) {
  if (question.to === 'sender') {
    if (!sender) throw Refusal.ofField('invalid', 'to', 'cannot be the sender, since no person started this');
    return {
      addressee: principal.user(initiator),
      lines: [...new Set(question.topics)].map((topic) => TOPICS[topic]),
    };
  }
  if (!groups.includes(question.group))
    throw Refusal.ofField('invalid', 'group', `must be one of ${groups.join(', ')}`);
  return { addressee: principal.group(question.group), lines: [question.text] };
}

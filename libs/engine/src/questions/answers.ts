import { createHash } from 'node:crypto';
import type { Caller } from '@countersign/auth';
import { sql } from '@countersign/database';
import { Refusal } from '@countersign/runtime';
import { principalsOf, requireWriter } from '../access.js';
import type { EngineContext } from '../context.js';
import { notFound } from '../denial.js';
import { asUuid } from '../ids.js';

/** A question as its addressee sees it: nothing of the case, and for a sender not even who asks. */
export interface AskedQuestion {
  id: string;
  askedAt: Date;
  askedBy: string | null;
  group: string | null;
  lines: string[];
  about: { businessKey?: string; counterparty?: string; amount?: string; currency?: string };
}

export interface Answer {
  text: string;
  file?: { name: string; content: Buffer } | undefined;
}

const LISTED = 100;

/** `$1` is the caller's principals, and `$2` their subject. */
const IS_ADDRESSEE = "addressee = ANY ($1) AND (sender <> $2 OR addressee LIKE 'u:%')";

const openFor = sql<AskedQuestion>(`
  SELECT id, asked_at AS "askedAt", CASE WHEN addressee LIKE 'g:%' THEN asked_by END AS "askedBy",
    substring(addressee FROM '^g:(.*)') AS "group", lines, about
  FROM questions WHERE ${IS_ADDRESSEE} AND state = 'open' ORDER BY id LIMIT ${LISTED + 1}`);

const caseOf = sql<{ root_id: string }>(`SELECT root_id FROM questions WHERE ${IS_ADDRESSEE} AND id = $3`);

const record = sql<{ addressee: string }>(`
  UPDATE questions SET state = 'answered', closed_at = $2, closed_by = $3, answer = $4, file_name = $5, file = $6
  WHERE id = $1 AND state = 'open' RETURNING addressee`);

/** Requests for more information, as those who were asked meet them. They need not be able to see the case. */
export class Answers {
  constructor(private readonly context: EngineContext) {}

  /** The oldest first. */
  async awaited(caller: Caller): Promise<{ data: AskedQuestion[]; total: number; totalIsLowerBound?: true }> {
    const found = await this.context.db.query(openFor, [principalsOf(caller), caller.subject]);
    const data = found.slice(0, LISTED);
    return { data, total: data.length, ...(found.length > LISTED && { totalIsLowerBound: true }) };
  }

  /** Refuses anybody who was not asked, as if there were no such question. */
  async caseIdOf(caller: Caller, id: string): Promise<string> {
    const [found] = await this.context.db.query(caseOf, [principalsOf(caller), caller.subject, asUuid(id)]);
    if (!found) throw notFound('question', id);
    return found.root_id;
  }

  /** The first answer closes a question. It goes into the case's audit trail. */
  async give(caller: Caller, id: string, { text, file }: Answer): Promise<void> {
    requireWriter(caller);
    const { locks, changes, now } = this.context;
    const rootId = await this.caseIdOf(caller, id);
    await locks.transaction(async (tx, lock) => {
      const command = await lock('instance', rootId);
      const values = [id, new Date(now()), caller.subject, text, file?.name ?? null, file?.content ?? null];
      const [answered] = await tx.query(record, values);
      if (!command || !answered) throw new Refusal('conflict', 'This question needs no answer any more.');
      const sha256 = file && createHash('sha256').update(file.content).digest('hex');
      command.audit({ type: 'question-answered', id, answer: text, file: file?.name, sha256 });
      await command.save(caller.subject);
      changes.announceTo(tx, [answered.addressee]);
    });
  }
}

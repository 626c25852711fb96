import type { screening } from '@countersign/contracts';
import { sql, toJson, type Database } from '@countersign/database';
import { Refusal } from '@countersign/runtime';
import type { z } from 'zod';
import { findRound } from '../assessments.js';
import { withoutNulls } from '../lists/stored-lists.js';
import type { clearanceQuery, newClearance, useQuery } from './requests.js';

type Row = screening.Clearance & { subject: object };

const insert = sql(`
  INSERT INTO clearance (scope, subject, customer, correlation_id, approved_by, created_at, expires_at)
  SELECT scope, subject, $2, $3, $4, $5, $6 FROM json_to_recordset($1) c(scope text, subject jsonb)
  ON CONFLICT DO NOTHING`);

/** Several payments may have been in review at once, each leaving a clearance. None of them outlives a revocation. */
const revoke = sql(`
  UPDATE clearance SET revoked_by = $2, revoked_at = $3, reason = $4
  WHERE scope = (SELECT scope FROM clearance WHERE id = $1 AND revoked_at IS NULL)
    AND revoked_at IS NULL AND (id = $1 OR expires_at > $3)`);

const SELECT = `
  SELECT c.id::text, state, customer, subject, correlation_id AS "correlationId", approved_by AS "approvedBy",
    created_at AS "createdAt", expires_at AS "expiresAt", revoked_by AS "revokedBy", revoked_at AS "revokedAt", reason,
    (SELECT count(*)::integer FROM clearance_use WHERE clearance_id = c.id) AS uses
  FROM clearance c, LATERAL (
    SELECT CASE WHEN revoked_at IS NOT NULL THEN 'revoked' WHEN expires_at <= $1 THEN 'expired' ELSE 'active' END
  ) s(state)`;

const uses = sql<screening.ClearanceUse>(`
  SELECT u.id::text, correlation_id AS "correlationId", round, used_at AS "usedAt" FROM clearance_use u
  WHERE clearance_id = $1 AND ($2::bigint IS NULL OR u.id < $2) ORDER BY u.id DESC LIMIT $3`);

/** Hits that people have cleared and chosen to have remembered. */
export class Clearances {
  constructor(
    private readonly db: Database,
    private readonly lifeMs: number,
    private readonly clock: () => Date,
  ) {}

  async remember({
    correlationId,
    round,
    approvedBy,
    approvedAt,
  }: z.output<typeof newClearance>): Promise<void> {
    const recorded = await findRound(this.db, correlationId, round);
    if (!recorded?.clearable) return;
    const { relationship, scopes } = recorded.clearable;
    const { customer, ...counterparty } = relationship;
    const rows = recorded.matches.map(
      ({ field, screenedText, source, entryId, entryName, entryVersion }, at) => ({
        scope: scopes[at],
        subject: { ...counterparty, field, screenedText, source, entryId, entryName, entryVersion },
      }),
    );
    const expiresAt = new Date(approvedAt.getTime() + this.lifeMs);
    await this.db.query(insert, [toJson(rows), customer, correlationId, approvedBy, approvedAt, expiresAt]);
  }

  async revoke({ id, actor, reason }: screening.ControlClearanceRequest): Promise<screening.Clearance> {
    await this.db.query(revoke, [id, actor, this.clock(), reason]);
    return this.require(id);
  }

  async find({
    customer,
    state,
    before,
    limit,
  }: z.output<typeof clearanceQuery>): Promise<screening.Clearance[]> {
    const rows = await this.db.query<Row>(
      `${SELECT} WHERE ($2::text IS NULL OR customer = $2) AND ($3::text IS NULL OR state = $3)
        AND ($4::bigint IS NULL OR c.id < $4) ORDER BY c.id DESC LIMIT $5`,
      [this.clock(), customer ?? null, state ?? null, before ?? null, limit],
    );
    return rows.map(clearanceOf);
  }

  async usesOf({ id, before, limit }: z.output<typeof useQuery>): Promise<screening.ClearanceUse[]> {
    await this.require(id);
    return this.db.query(uses, [id, before ?? null, limit]);
  }

  private async require(id: string): Promise<screening.Clearance> {
    const [row] = await this.db.query<Row>(`${SELECT} WHERE c.id = $2`, [this.clock(), id]);
    if (!row) throw new Refusal('not-found', `There is no clearance ${id}.`);
    return clearanceOf(row);
  }
}

function clearanceOf({ subject, ...row }: Row): screening.Clearance {
  return { ...withoutNulls(row), ...subject };
}

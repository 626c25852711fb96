import type { Caller } from '@countersign/auth';
import { notFound, type Dossier } from '@countersign/engine';
import { validate as isUuid } from 'uuid';
import { disagreementsAbout } from './case-records.js';
import type { Case } from './cases.js';
import type { TaskSide } from './task-side.js';

const INSTANCES = `
  SELECT instance_id AS id FROM cases WHERE correlation_id = $1 AND instance_id IS NOT NULL
  UNION SELECT root_id FROM saga_requests WHERE correlation_id = $1
  UNION SELECT root_id FROM instances WHERE id = $2 ORDER BY id`;

export interface CaseExport {
  /** A review has its `case`. */
  instances: (Dossier & { case: Case | null })[];
}

/** The task side's half of a case: a saga's reviews and the process that started it, or else the instance `id`. */
export async function exportCase(
  { db, engine, cases }: TaskSide,
  auditor: Caller,
  id: string,
): Promise<CaseExport> {
  await engine.audit.seal();
  return db.snapshot(async (tx) => {
    const roots = await tx.query<{ id: string }>(INSTANCES, [id, isUuid(id) ? id : null]);
    if (roots.length === 0) throw notFound('case', id);
    const instances = [];
    for (const root of roots) {
      const dossier = await engine.dossier(tx, root.id);
      dossier.trail.breaks.push(...(await disagreementsAbout(tx, root.id)));
      instances.push({ case: await cases.find(tx, auditor, root.id), ...dossier });
    }
    return { instances };
  });
}

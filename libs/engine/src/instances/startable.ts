import { Roles, hasRole, type Caller } from '@countersign/auth';
import { sql } from '@countersign/database';
import { whyReadOnly } from '../access.js';
import type { EngineContext } from '../context.js';
import type { Definition } from '../repository/definitions.js';

export interface Startable {
  id: string;
  key: string;
  version: number;
  name: string | null;
  description: string | null;
  startFormDefined: boolean;
}

/** As many as a node keeps compiled. */
const LOOKED_AT = 500;

const latest = sql<Startable & { guarded: boolean }>(`
  SELECT id, key, version, name, description, has_start_form AS "startFormDefined", review IS NOT NULL AS guarded
  FROM (SELECT DISTINCT ON (key) * FROM definitions WHERE state = 'live' ORDER BY key, version DESC) d
    LEFT JOIN guarded_models USING (key)
  WHERE NOT suspended AND review IS NOT TRUE ORDER BY name, key LIMIT ${LOOKED_AT}`);

/** The latest version of each model that this person could start now. */
export async function startableBy({ db, definitions }: EngineContext, caller: Caller): Promise<Startable[]> {
  if (whyReadOnly(caller)) return [];
  const startable = [];
  for (const { guarded, ...version } of await db.query(latest)) {
    if (mayStart(caller, await definitions.get(db, version.id), { guarded })) startable.push(version);
  }
  return startable;
}

/** A model that may start sagas moves money, so modellers cannot try it out unless it names them. */
export function mayStart(caller: Caller, { model }: Definition, { guarded }: { guarded: boolean }): boolean {
  const { groups, users } = model.starters;
  return hasRole(caller, ...groups, ...(guarded ? [] : [Roles.modellers])) || users.includes(caller.subject);
}

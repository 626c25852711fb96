import type { Caller } from '@countersign/auth';
import { queryWith } from '@countersign/database';
import { sightOf, visibleTo } from '../access.js';
import type { EngineContext } from '../context.js';
import { mayStart } from '../instances/startable.js';

/** A model shows how the bank decides. It is for those who look after models, could start it, or can see it at work. */
export async function maySeeDefinition(
  { db, definitions }: EngineContext,
  caller: Caller,
  id: string,
): Promise<boolean> {
  if (sightOf(caller).others || mayStart(caller, await definitions.get(db, id), { guarded: true }))
    return true;
  const seen = await queryWith(
    db,
    (bind) =>
      `SELECT FROM instances i WHERE definition_id = ${bind(id)} AND ${visibleTo(caller, bind)} LIMIT 1`,
  );
  return seen.length > 0;
}

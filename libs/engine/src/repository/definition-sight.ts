import type { Caller } from '@countersign/auth';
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
  const values: (string | string[])[] = [id];
  const visible = visibleTo(caller, (value) => `$${values.push(value)}`);
  return (
    (await db.query(`SELECT FROM instances i WHERE definition_id = $1 AND ${visible} LIMIT 1`, values))
      .length > 0
  );
}

import { NIL, validate as isUuid } from 'uuid';

/** For a `uuid` column: text that is no UUID matches nothing, as an unknown id would. */
export function asUuid(id: string): string {
  return isUuid(id) ? id : NIL;
}

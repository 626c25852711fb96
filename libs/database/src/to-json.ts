/** Rows as one JSON parameter, for `json_to_recordset`. A bigint becomes a string, so it stays exact. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, (_key, member: unknown) =>
    typeof member === 'bigint' ? member.toString() : member,
  );
}

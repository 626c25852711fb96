/** Rows as one JSON parameter, for `json_to_recordset`. A bigint becomes a string, so it stays exact. */
export function toJson(value: unknown): string {
  try {
    // Several times faster than with a replacer. Rows that hold a bigint fail at the first.
    return JSON.stringify(value);
  } catch {
    return JSON.stringify(value, (_key, member: unknown) =>
      typeof member === 'bigint' ? member.toString() : member,
    );
  }
}

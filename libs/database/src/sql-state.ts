/** The SQLSTATE of an error from `pg` or TypeORM. */
export function sqlState(error: unknown): string | undefined {
  const { code, severity } = (error ?? {}) as { code?: string; severity?: string };
  return severity === undefined ? undefined : code;
}

/** The data is at fault (a bad value, a broken constraint, a limit), so sending it again would fail again. */
export function isDataError(error: unknown): boolean {
  return /^(22|23|54)/.test(sqlState(error) ?? '') && !isContention(error);
}

/** Another transaction won: it inserted the same key, or the two deadlocked or could not be serialised. */
export function isContention(error: unknown): boolean {
  return ['23505', '40P01', '40001'].includes(sqlState(error) ?? '');
}

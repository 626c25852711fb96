/** 200 for a repeat, 201 for a saga that has ended, however it ended, and 202 for one that goes on. */
export function statusOfStart({
  replayed,
  endedAt,
}: {
  replayed?: boolean | undefined;
  endedAt: Date | undefined;
}): number {
  if (replayed) return 200;
  return endedAt ? 201 : 202;
}

/** What became of one file or test case. */
export interface Result {
  name: string;
  passed: boolean;
  detail: string;
}

export function failed(name: string, error: unknown): Result {
  return { name, passed: false, detail: error instanceof Error ? error.message : String(error) };
}

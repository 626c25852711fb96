/** What every slow step is given. */
export interface Progress {
  /** Receives lines meant for a person, such as "Installing PostgreSQL 18". */
  onProgress?: (message: string) => void;
  /** Gives up the step. */
  signal?: AbortSignal;
}

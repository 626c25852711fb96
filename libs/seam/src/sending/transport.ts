export interface SeamRecord {
  /** The CorrelationID. */
  key: string;
  /** An encoded SignedEnvelope. */
  value: Uint8Array;
}

/** How records leave. */
export interface Transport {
  /** Resolves once the records are durable elsewhere. If it rejects, some may have arrived all the same. */
  send(records: SeamRecord[]): Promise<void>;
  /**
   * Only where a broker stands in between. Marks the present end of the stream, and returns a test of whether
   * the other side has handled everything before that mark.
   */
  mark?(): Promise<() => Promise<boolean>>;
}
